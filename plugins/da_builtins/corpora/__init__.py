"""Readers of published corpora, in their publishers' layouts."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_corpora() -> list[Plugin]:
    return [
        Plugin("swda", f"{__name__}.swda:Switchboard", "Switchboard Dialog Act Corpus."),
        Plugin("swda-timed", f"{__name__}.swda_timed:SwitchboardTimed", "SwDA with word times."),
        Plugin("mrda", f"{__name__}.mrda:Mrda", "ICSI Meeting Recorder Dialog Acts."),
        Plugin("ami", f"{__name__}.ami:Ami", "AMI Meeting Corpus."),
        Plugin("oasis", f"{__name__}.oasis:Oasis", "British Telecom calls."),
        Plugin("miam", f"{__name__}.miam:Miam", "MIAM, one language at a time."),
        Plugin("multidogo", f"{__name__}.multidogo:MultiDogo", "MultiDoGO customer messages."),
        Plugin("clinc150", f"{__name__}.clinc:Clinc", "CLINC150 requests to an assistant."),
        Plugin("persuasion", f"{__name__}.persuasion:Persuasion", "Persuasion for Good chats."),
        Plugin("sgd", f"{__name__}.sgd:SchemaGuided", "Schema-Guided Dialogue."),
        Plugin("circa", f"{__name__}.replies:Circa", "Indirect answers to yes-no questions."),
        Plugin("minecraft", f"{__name__}.replies:Minecraft", "Builders' chats, with links."),
        Plugin("molweni", f"{__name__}.replies:Molweni", "Ubuntu help chats, with links."),
        Plugin("rhapsodie", f"{__name__}.treebanks:Rhapsodie", "Spoken French, with syllables."),
        Plugin("naija", f"{__name__}.treebanks:Naija", "Spoken Naija, with syllables."),
    ]
