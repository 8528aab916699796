"""The layouts of chats in JSON. Their marks are those of a message, wherever its list is found."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from da_builtins.formats.cells import without_html
from da_builtins.formats.json_layout import JsonLayout
from da_builtins.formats.notices import NOT_SAID
from da_builtins.formats.paths import value_at
from da_component.plugin import InputError

_THOUGHTS = re.compile(r"\s*<think>.*?</think>\s*", re.DOTALL)
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_CITATION = re.compile(" ?(?:\ue200[^\ue200\ue201]*\ue201|【[\\d:]+†[^【】]*】)|[\ue203-\ue206]")


def _as_shown(text: str) -> str:
    """Without an open model's reasoning, and without the codes that OpenAI shows as links."""
    text = text[found.end() :] if (found := _THOUGHTS.match(text)) else text
    return text if text.isascii() else _CITATION.sub("", _ENTITY.sub(r"\1", text))


CHAT = JsonLayout(
    messages="artifact.messages|message.artifact.messages|messages|chat_messages|conversations"
    "|conversation|turns|utterances|dialog|dialogue|comments|transcript|history|chat_history"
    "|transcript_object|call.transcript_object|message_list"
    "|conversation_parts.conversation_parts|chunkedPrompt.chunks",
    dialog="conversation_id|dialog_id|dialogue_id|chat_id|session_id|thread_id|conv_id|call_id"
    "|ticket_id|case_id|conversation_uuid|interaction_id|call_sid|room_id"
    "|conversation.id|chat.id|thread.id|conversation|thread|session",
    text="content|value|text|parts|message|body|utterance|transcript|msg|sentence|contents"
    "|blocks|audio.transcript|refusal|mes",
    role="role|from|author.role|message.role",
    speaker="speaker|name|role|from|sender|author|sender_name|speaker_name|author_name|user_name"
    "|from_name|speaker.name|author.name|sender.name|from.name|user.name|creator.name"
    "|author.username|author.login|from.first_name|author.role|message.role|participant_role"
    "|author.displayName|author.display_name|speaker_display_name|sender_display_name"
    "|speaker_id|sender_id|author_id|user|interlocutor|who|nick|character|participant.name",
    start="start|start_time|start_seconds|start_time_seconds",
    end="end|end_time|end_seconds|end_time_seconds",
    per_second=None,
    unspoken=(
        NOT_SAID,
        "role|from|user=tool_calls|tool_call_result|function_call|observation|ipython|agent-action",
        "system|is_system|is_unsent|isUnsent|isThought=true",
        "is_final|isFinal=false",  # A recogniser's interim result, which a later one repeats.
        "transcriptType|message_type=partial|PartialTranscript",
        "subtype=channel_join|channel_leave",
    ),
    mend=_as_shown,
)


def _from_latin1(text: str) -> str:
    """Meta's exports write each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _unescaped(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _without_tags(text: str) -> str:
    """Teams sends a message as HTML only if it has a mention, a style or an attachment."""
    return without_html(f"<p>{text}</p>") if re.search(r"</\w+>|<(?:img|br)\b", text) else text


def _without_quotation(text: str) -> str:
    """Matrix begins a reply with the message that it answers."""
    return re.sub(r"^> <@.*\n(?:>.*\n)*\n", "", text)


_DISCORDS_NOTICES = "|".join(
    [
        "RecipientAdd|RecipientRemove|Call|ChannelNameChange|ChannelIconChange|GuildMemberJoin",
        "ChannelPinnedMessage|ThreadCreated|ThreadStarterMessage|PollResult",
        *(str(number) for number in range(1, 100) if number not in (19, 20, 23)),
    ]
)
_EXPORT = replace(CHAT, role="", joiner="", mend=None)
_LANGCHAIN_KINDS = "human|ai|HumanMessage|AIMessage|AIMessageChunk"

CHAT_LAYOUTS = (
    replace(
        _EXPORT,  # Slack
        marks=("ts", "type=message"),
        text="text|blocks.text.text|attachments.text",  # Bots often leave `text` empty.
        joiner="\n",
        speaker="user|username|bot_id",
        unspoken=("subtype!=bot_message|thread_broadcast|reply_broadcast|file_share|me_message",),
        mend=_unescaped,
    ),
    replace(
        _EXPORT,  # Discord, from DiscordChatExporter or its API
        marks=("author.isBot|author.discriminator", "timestamp"),
        text="content",
        speaker="author.name|author.username",
        unspoken=(f"type={_DISCORDS_NOTICES}",),
    ),
    replace(_EXPORT, marks=("ID", "Timestamp", "Contents")),  # Discord's package of one's own data
    replace(
        _EXPORT,  # Freshdesk
        marks=("body_text", "incoming"),
        text="body_text",
        speaker="user_id",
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
        r"|.{1,80} (?:sent an attachment|einen Anhang gesendet|envió un archivo adjunto"
        r"|enviou um anexo|envoyé une pièce jointe|inviato un allegato)\."
        r"|You are now connected on Messenger\.?|(?:You|{speaker})(?:'s poll has multiple updates"
        r"| sent a (?:link|photo)| (?:joined|left) the (?:group|call|video chat)| unsent a message"
        r"| started an? (?:call|video chat|audio call)| named the group .*"
        r"| liked a message| reacted .{1,20} to your message ?| created a poll: .*"
        r"| (?:added .{1,200} to|removed .{1,80} from) the group| set (?:the|your) nickname .*"
        r"| changed the (?:group photo|theme to .*))\.?",
        mend=lambda text: _from_latin1(text).removesuffix(" (edited)"),
    ),
    replace(
        _EXPORT,  # Teams, through Microsoft Graph
        marks=("messageType", "createdDateTime", "body.contentType"),
        text="body.content",
        speaker="from.user.displayName|from.application.displayName|from.user.id",
        unspoken=(
            "messageType=systemEventMessage|chatEvent|typing|unknownFutureValue",
            "deletedDateTime",
        ),
        mend=_without_tags,
    ),
    replace(
        _EXPORT,  # Matrix
        marks=("origin_server_ts", "sender", "type"),
        text="content.body",
        speaker="sender",
        unspoken=(
            "type!=m.room.message",
            "content.msgtype!=m.text|m.notice|m.emote",
            'content["m.new_content"]',  # An edit, which repeats its message.
        ),
        mend=_without_quotation,
    ),
    replace(
        _EXPORT,  # Gong
        marks=("speakerId", "sentences.0.text"),
        text="sentences.text",
        joiner=" ",
        start="sentences.0.start",
        per_second=1000,
    ),
    replace(
        CHAT,  # Claude Code's sessions
        marks=("message.role", "sessionId", "uuid"),
        speaker="message.role|type",
        unspoken=("type!=user|assistant", "isMeta=true", "isCompactSummary=true"),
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
