import pytest

from da_component import InputError, Syllable, Word, read_dialogs


def row(number, text, misc, word_class="X"):
    return "\t".join([str(number), text, "_", word_class, "_", "_", "0", "_", "_", misc])


def sentence(speaker, *rows):
    return "\n".join([f"# speaker_id = {speaker}", *rows, "", ""])


def naija(speaker):
    syllable = "Syl1AlignBegin=100|Syl1AlignEnd=400|Syl1MeanF0=120.5|Syl1AvgAmplitude=X"
    return sentence(
        speaker,
        row(1, "#", "AlignBegin=0|AlignEnd=100", "PUNCT"),
        row(2, "how", f"AlignBegin=100|AlignEnd=400|{syllable}|Syl1Slope=Fall"),
        row(3, "?//", "AlignBegin=400|AlignEnd=400", "PUNCT"),
    ) + sentence(speaker, row(1, "far", "AlignBegin=500|AlignEnd=900"))


def test_naija(tmp_path):
    (tmp_path / "A_01_Talk_MG.conllu").write_text(naija("Sp1"))
    [[turn]] = [dialog.turns for dialog in read_dialogs(tmp_path)]
    assert [(unit.text, unit.act) for unit in turn.units] == [
        ("how", "question"),
        ("far", "statement"),
    ]
    # The second sentence has no syllables, so its times are not those of its words.
    assert turn.words == [
        Word("how", 0.1, 0.4, [Syllable(0.1, 0.4, 120.5, glide=3.0)]),
        Word("far"),
    ]


def test_rhapsodie(tmp_path):
    (tmp_path / "prosody").mkdir()
    measures = "MeanF0=200|AvgAmplitude=0|MaxAmplitude=70|Semiton=2.5"
    (tmp_path / "prosody/Rhap_M0001.conllu").write_text(
        sentence(
            "LF1",
            row(1, "c'", "AlignBegin=0|AlignEnd=100|SpaceAfter=No"),
            row(1.1, "_", f"AlignBegin=0|AlignEnd=300|{measures}"),
            row(2, "est", "AlignBegin=100|AlignEnd=300|SpaceAfter=No"),
            row(3, ",", "_", "PUNCT"),
            row(4, "euh", "AlignBegin=600|AlignEnd=900|SpaceAfter=No"),
            row(5, "…", "_", "PUNCT"),
        ),
        "utf-8",
    )
    [[turn]] = [dialog.turns for dialog in read_dialogs(tmp_path)]
    assert (turn.text, turn.units[0].act) == ("c'est euh", "abandoned")
    assert turn.words[0] == Word("c'est", 0.0, 0.3, [Syllable(0.0, 0.3, 200, None, 70, -2.5)])


def speakers_by_split(folder):
    return [
        {turn.speaker for dialog in read_dialogs(folder, split=split) for turn in dialog.turns}
        for split in ("train", "dev", "test")
    ]


def test_no_speaker_is_in_two_splits(tmp_path):
    for number in range(12):
        (tmp_path / f"A_{number:02}_MG.conllu").write_text(naija(f"Sp{number % 8}"))
    (tmp_path / "B_DG.conllu").write_text(naija("Sp0") + naija("Sp1"))
    splits = speakers_by_split(tmp_path)
    assert all(splits)
    assert sum(map(len, splits)) == len(set.union(*splits)) == 8


def test_a_broken_row_is_named(tmp_path):
    (tmp_path / "A_MG.conllu").write_text(sentence("Sp1", "1\thow"))
    with pytest.raises(InputError, match=r"A_MG\.conllu: line 2"):
        list(read_dialogs(tmp_path))


def test_the_real_rhapsodie(data):
    splits = speakers_by_split(data / "rhapsodie")
    assert sum(map(len, splits)) == len(set.union(*splits)) > 80
