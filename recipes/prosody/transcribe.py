"""Transcribe the AMI clips with whisper-tiny, for `recipes.prosody.whisper` to measure on.

It downloads the model from Hugging Face, needs the `train` extra, and writes build/whisper.json.
"""

import json
from pathlib import Path

import soundfile

from recipes.corpora import data_folder

TRANSCRIPTS = Path("build/whisper.json")


def main() -> None:
    from transformers import pipeline

    recognise = pipeline("automatic-speech-recognition", "openai/whisper-tiny")
    options = {"language": "en", "num_beams": 1, "max_new_tokens": 160}
    transcripts = {}
    for path in sorted(data_folder().glob("ami-audio/*.wav")):
        samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
        transcripts[path.name] = [
            recognise(
                {"raw": channel.copy(), "sampling_rate": rate},
                return_timestamps="word",
                generate_kwargs=dict(options),
            )["chunks"]
            for channel in samples.T
        ]
    TRANSCRIPTS.parent.mkdir(exist_ok=True)
    TRANSCRIPTS.write_text(json.dumps(transcripts))


if __name__ == "__main__":
    main()
