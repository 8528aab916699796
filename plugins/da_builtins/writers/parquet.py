"""A row for each unit. Every file has the same schema, so a folder of them is one table."""

from itertools import islice

import msgspec

from da_builtins.writers.rows import Marks, Row, unit_rows
from da_builtins.writers.summary import whole_summary
from da_component.plugin import WriteRequest, needs_extra

_GROUP_ROWS = 20_000


class ParquetWriter:
    suffixes = (".parquet",)

    def write(self, request: WriteRequest) -> None:
        with needs_extra("parquet", "Writing Parquet"):
            import pyarrow as pa
            import pyarrow.parquet as pq

        text, count, number = pa.string(), pa.int32(), pa.float64()
        types = [text, count, count, text, number, number, text, text, number]
        types += [pa.map_(text, text), text, count, count, text, pa.bool_(), pa.bool_(), text]
        schema = pa.schema(zip([*Row._fields[:-1], *Marks._fields], types))
        rows = unit_rows(request.dialogs)
        with pq.ParquetWriter(request.stream, schema) as file:
            while group := list(islice(rows, _GROUP_ROWS)):
                *columns, extras, marks = zip(*group)
                as_json = [msgspec.json.encode(each).decode() if each else None for each in extras]
                columns += [as_json, *zip(*marks)]
                file.write_table(pa.table(list(map(list, columns)), schema=schema))

    def write_summary(self, request: WriteRequest) -> None:
        with needs_extra("parquet", "Writing Parquet"):
            import pyarrow as pa
            import pyarrow.parquet as pq

        summary = whole_summary(request)
        rows, columns = summary.rows, {}
        for name in rows[0] if rows else ():
            values = [row[name] for row in rows]
            if name in summary.meanings and set(values) == {None}:
                columns[name] = pa.array(values, pa.float64())
            elif len(set(map(type, values)) - {type(None)}) > 1:  # The user's own may be mixed.
                columns[name] = pa.array([each if each is None else str(each) for each in values])
            else:
                columns[name] = pa.array(values)
        pq.write_table(pa.table(columns), request.stream)
