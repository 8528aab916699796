import pytest

from da_component import InputError, Word


def test_whisper_segments_without_words_are_joined(read):
    segments = [{"start": 0, "end": 2, "text": " So we"}, {"start": 2, "end": 3, "text": " left."}]
    for record in {"text": " So we left.", "segments": segments}, segments:
        (turn,) = read("a.json", record)[0].turns
        assert (turn.text, turn.start, turn.end, turn.words[2].start) == ("So we left.", 0, 3, 2)


def test_whisper_pieces_of_one_word_become_that_word(read):
    words = [{"word": w, "start": n, "end": n + 1} for n, w in enumerate([" An", " all", "-in."])]
    (turn,) = read("a.json", {"segments": [{"text": " An all-in.", "words": words}]})[0].turns
    assert turn.words == [Word("An", 0, 1), Word("all-in.", 1, 3)]


def test_whisperx_words_may_lack_times_and_speakers_and_change_speaker(said):
    words = [
        {"word": "Only", "start": 0, "end": 1, "speaker": "S0", "score": float("nan")},
        {"word": "20."},
        {"word": "NaN?", "start": 2, "end": 3, "speaker": "S1"},
    ]
    record = {"segments": [{"text": " Only 20. NaN?", "words": words, "speaker": "S1"}]}
    assert said("a.json", record) == [("S0", "Only 20."), ("S1", "NaN?")]


def test_whisper_text_that_was_corrected_wins_over_its_words(said):
    segment = {"text": "Call Anne.", "words": [{"word": "Call"}, {"word": "and."}]}
    assert said("a.json", {"segments": [segment]}) == [(None, "Call Anne.")]


def test_openai_words_get_the_punctuation_of_the_text(read):
    words = [{"word": "Hi", "start": 0, "end": 1}, {"word": "there", "start": 1, "end": 2}]
    (turn,) = read("a.json", {"task": "transcribe", "text": "Hi, there!", "words": words})[0].turns
    assert turn.words == [Word("Hi,", 0, 1), Word("there!", 1, 2)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.json",
            {
                "result": {},
                "transcription": [{"offsets": {"from": 500, "to": 2000}, "text": " Hi you"}],
            },
        ),
        ("a.json", {"text": " Hi you", "chunks": [{"timestamp": [0.5, 2.0], "text": " Hi you"}]}),
        ("a.tsv", "start\tend\ttext\n500\t1000\tHi\n1000\t2000\tyou\n"),
        ("a.txt", "[00:00.500 --> 00:01.000]  Hi\n[00:01.000 --> 00:02.000]  you\n"),
    ],
)
def test_other_outputs_of_whisper(read, name, content):
    (turn,) = read(name, content)[0].turns
    assert (turn.text, turn.start, turn.end) == ("Hi you", 0.5, 2)


def test_deepgram_channels_are_different_people(read):
    def channel(word, start):
        entry = {"word": word, "start": start, "end": start + 1, "speaker": 0}
        return {"alternatives": [{"transcript": word, "words": [entry]}]}

    record = {"metadata": {}, "results": {"channels": [channel("late", 5), channel("early", 0)]}}
    turns = read("a.json", record)[0].turns
    assert [(t.speaker, t.channel, t.text) for t in turns] == [("1", 1, "early"), ("0", 0, "late")]


def test_assemblyai_channels_count_from_one(read):
    words = [{"text": "Hi.", "start": 0, "end": 500, "speaker": "2", "channel": "2"}]
    (turn,) = read("a.json", {"status": "completed", "text": "Hi.", "words": words})[0].turns
    assert (turn.speaker, turn.channel, turn.end) == ("2", 1, 0.5)


def test_a_failed_assemblyai_job_says_why(read):
    with pytest.raises(InputError, match=r"error \(no audio\)"):
        read("a.json", {"status": "error", "error": "no audio", "text": None})


def item(content, start=None):
    if start is None:
        return {"type": "punctuation", "alternatives": [{"content": content}]}
    times = {"start_time": f"{start}", "end_time": f"{start + 1}"}
    return {"type": "pronunciation", "alternatives": [{"content": content}], **times}


def test_amazon_speakers_in_segments_and_opening_marks(said):
    segments = [{"start_time": f"{n * 2}", "speaker_label": f"spk_{n}"} for n in range(2)]
    items = [item("Hola", 0), item("."), item("¿"), item("Sí", 2), item("?")]
    record = {"jobName": "j", "results": {"speaker_labels": {"segments": segments}, "items": items}}
    assert said("a.json", record) == [("spk_0", "Hola."), ("spk_1", "¿Sí?")]


def test_amazon_channels_repeat_the_items(said):
    own = [[item("Late", 5), item(".")], [item("Early", 0)]]
    channels = [{"channel_label": f"ch_{n}", "items": items} for n, items in enumerate(own)]
    results = {
        "transcripts": [],
        "channel_labels": {"channels": channels},
        "items": own[1] + own[0],
    }
    assert said("a.json", {"results": results}) == [("ch_1", "Early"), ("ch_0", "Late.")]


def test_amazon_call_analytics(read):
    word = {
        "Type": "pronunciation",
        "Content": "Hi",
        "BeginOffsetMillis": 0,
        "EndOffsetMillis": 500,
    }
    items = [word, {"Type": "punctuation", "Content": "."}]
    record = {"Transcript": [{"Content": "Hi.", "ParticipantRole": "AGENT", "Items": items}]}
    (turn,) = read("a.json", record)[0].turns
    assert (turn.speaker, turn.words) == ("AGENT", [Word("Hi.", 0, 0.5)])


def result(transcript, *words, **more):
    return {"alternatives": [{"transcript": transcript, "words": list(words)}], **more}


def test_google_without_word_times_repeats_nothing(said):
    words = [{"word": "yes", "speakerTag": 1}, {"word": "no", "speakerTag": 2}]
    results = [result("yes"), result("no"), result("", *words)]
    assert said("a.json", {"results": results}) == [("1", "yes"), ("2", "no")]


def test_google_2_names_speakers_in_each_result_and_leaves_out_zero(read):
    first = {"word": "yes", "endOffset": "1s", "speakerLabel": "1"}
    second = {"word": "yes", "startOffset": "2s", "endOffset": "2.5s", "speakerLabel": "2"}
    results = {"results": [result("yes", first), {}, result("yes", second)]}
    batch = {"results": {"gs://calls/a.wav": {"inlineResult": {"transcript": results}}}}
    for record in results, {"done": True, "response": batch}:
        turns = read("a.json", record)[0].turns
        assert [(t.speaker, t.start, t.end) for t in turns] == [("1", 0, 1), ("2", 2, 2.5)]


def test_google_channels_without_words(said):
    results = [
        result("hello", channelTag=1),
        result("hi", channelTag=2),
        result("so", channelTag=1),
    ]
    assert said("a.json", {"results": results}) == [("1", "hello"), ("2", "hi"), ("1", "so")]


def test_ctm_recordings_comments_alternatives_and_speakers(read):
    lines = [";; made by hand", "a 1 0.0 0.5 so", "a 1 * * <ALT_BEGIN>", "a 1 0.5 0.2 um"]
    lines += ["a 1 * * <ALT>", "a 1 0.5 0.2 uh", "a 1 * * <ALT_END>", "b 1 0 1 hi 0.9 lex anna"]
    dialogs = read("a.ctm", "\n".join(lines))
    found = [(d.id, turn.speaker, turn.text) for d in dialogs for turn in d.turns]
    assert found == [("a", None, "so um"), ("b", "anna", "hi")]


def test_a_broken_ctm_line_is_named(read):
    with pytest.raises(InputError, match=r"a\.ctm: line 2"):
        read("a.ctm", "a 1 0 1 so\na 1 x 1 so\n")


def test_a_recording_without_speech_is_an_error(read):
    with pytest.raises(InputError, match="no text"):
        read("a.json", {"text": "", "segments": []})


def test_broken_json_is_named_by_its_line(read):
    with pytest.raises(InputError, match=r"a\.json: line 3"):
        read("a.json", '{\n"segments": [],\n"text" "hi"}')


def test_assemblyais_utterances_saved_alone_are_still_in_milliseconds(read):
    word = {"text": "Hello.", "start": 250, "end": 900}
    (turn,) = read("a.json", [{**word, "speaker": "A", "words": [word]}])[0].turns
    assert (turn.speaker, turn.start, turn.end) == ("A", 0.25, 0.9)


def test_timed_sentences_are_not_cut_to_their_first_words_as_ctm(said):
    text = "Anna A 0.50 2.00 Hello\nBen B 2.50 4.00 How are you\n"
    with pytest.raises(InputError, match="--pattern"):
        said("a.txt", text)
    found = said("a.txt", text, patterns=["{speaker} {} {start} {end} {text}"])
    assert found == [("Anna", "Hello"), ("Ben", "How are you")]
