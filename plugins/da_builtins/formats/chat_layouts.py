"""The layouts of chats in JSON. Their marks are those of a message, wherever its list is found."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from da_builtins.formats.json_layout import JsonLayout
from da_builtins.formats.notices import NOT_SAID
from da_builtins.formats.paths import value_at
from da_component.plugin import InputError

CHAT = JsonLayout(
    messages="artifact.messages|message.artifact.messages|messages|chat_messages|conversations"
    "|conversation|turns|utterances|dialog|dialogue|comments|transcript|history|chat_history"
    "|transcript_object|call.transcript_object|message_list",
    dialog="conversation_id|dialog_id|dialogue_id|chat_id|session_id|thread_id|conv_id|call_id"
    "|ticket_id|case_id|conversation_uuid|interaction_id|call_sid|room_id"
    "|conversation.id|chat.id|thread.id|conversation|thread|session",
    text="content|value|text|parts|message|body|utterance|transcript|msg|sentence|contents"
    "|blocks|audio.transcript|refusal",
    role="role|from|author.role|message.role",
    speaker="speaker|name|role|from|sender|author|sender_name|speaker_name|author_name|user_name"
    "|from_name|speaker.name|author.name|sender.name|from.name|user.name|creator.name"
    "|author.username|author.login|from.first_name|author.role|message.role|participant_role"
    "|speaker_id|sender_id|author_id|user|interlocutor|who|nick|character|participant.name",
    start="start|start_time|start_seconds|start_time_seconds",
    end="end|end_time|end_seconds|end_time_seconds",
    per_second=None,
    unspoken=(
        NOT_SAID,
        "role|from|user=tool_calls|tool_call_result|function_call|observation|ipython|agent-action",
        "system|is_system|is_unsent|isUnsent=true",
        "is_final|isFinal=false",  # A recogniser's interim result, which a later one repeats.
        "transcriptType|message_type=partial|PartialTranscript",
        "subtype=channel_join|channel_leave",
    ),
)


def _from_latin1(text: str) -> str:
    """Meta's exports write each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _unescaped(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


_EXPORT = replace(CHAT, role="", joiner="")
_LANGCHAIN_KINDS = "human|ai|HumanMessage|AIMessage|AIMessageChunk"

CHAT_LAYOUTS = (
    replace(
        _EXPORT,  # Slack
        marks=("ts", "type=message"),
        text="text|blocks.text.text|attachments.text",  # Bots often leave `text` empty.
        joiner="\n",
        speaker="user|username|bot_id",
        unspoken=("subtype!=bot_message|thread_broadcast|file_share|me_message",),
        mend=_unescaped,
    ),
    replace(
        _EXPORT,  # Discord, from DiscordChatExporter or its API
        marks=("author.isBot|author.discriminator", "timestamp"),
        text="content",
        speaker="author.name|author.username",
        unspoken=("type!=Default|Reply|ChatInputCommand|ContextMenuCommand|0|19|20|23",),
    ),
    replace(
        _EXPORT,  # Telegram
        marks=("type=message|service", "from|actor|from_id", "!from.id", "text"),
        text="text",
        speaker="from|from_id",
        unspoken=("type=service",),
    ),
    replace(
        _EXPORT,  # Messenger and Instagram
        marks=("sender_name", "timestamp_ms"),
        text="content",
        speaker="sender_name",
        unspoken=("type=Call|Subscribe|Unsubscribe", "call_duration", "users", "is_unsent=true"),
        notice=r"Liked a message|Reacted .{1,20} to your message ?|This poll is no longer .{1,12}"
        r"|.{1,80} sent an attachment\.|(?:You|{speaker})(?:'s poll has multiple updates"
        r"| sent a (?:link|photo)| (?:joined|left) the (?:group|call|video chat)| unsent a message"
        r"| started an? (?:call|video chat|audio call)| named the group .*"
        r"| changed the (?:group photo|theme to .*))\.?",
        mend=_from_latin1,
    ),
    replace(
        CHAT,  # ChatGPT
        marks=("author.role", "content.content_type"),
        text="content.parts|content.text",
        speaker="author.role",
        unspoken=(
            "recipient!=all",
            "content.content_type!=text|multimodal_text",
            "metadata.is_visually_hidden_from_conversation=true",
        ),
    ),
    replace(
        CHAT,  # LangChain, plain or through `messages_to_dict` or `dumps`
        marks=(f"kwargs.type|type|id.3={_LANGCHAIN_KINDS}", "!role"),
        text="content|data.content|kwargs.content",
        role="kwargs.type|type|id.3",
        speaker="name|data.name|kwargs.name|role|data.role|kwargs.type|type|id.3",
        unspoken=(
            "id.3=SystemMessage|ToolMessage|FunctionMessage",
            "type=SystemMessage|ToolMessage",
        ),
    ),
    replace(
        CHAT,  # Vapi, and the agents of ElevenLabs
        marks=("secondsFromStart|time_in_call_secs",),
        start="secondsFromStart|time_in_call_secs",
        per_second=1,
    ),
    replace(
        CHAT, marks=("messagetype", "originalarrivaltime"), unspoken=("messagetype!=Text|RichText",)
    ),  # Skype
    replace(
        CHAT, marks=("message_type=0|1|2", "content"), unspoken=("message_type=2",)
    ),  # Chatwoot
)


def is_tree(record: Any) -> bool:
    """ChatGPT keeps a tree of every answer that was tried."""
    nodes = value_at(record, "mapping") if type(record) is dict else None
    return type(nodes) is dict and any(value_at(node, "message") for node in nodes.values())


def last_branch(record: dict[str, Any]) -> dict[str, Any]:
    """The chat as it was last shown."""
    nodes, branch = record["mapping"], {}
    id = record.get("current_node") or next(reversed(nodes))
    while id is not None:
        node = nodes.get(id) if type(id) is str and id not in branch else None
        if type(node) is not dict or (node.get("message") and "parent" not in node):
            raise InputError(f"its tree of messages is broken at {id!r:.40}; export it again.")
        branch[id], id = node, node.get("parent")
    messages = (node.get("message", node) for node in reversed(branch.values()))
    about = {key: value for key, value in record.items() if key != "mapping"}
    return about | {"messages": [message for message in messages if message is not None]}
