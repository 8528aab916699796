# The eight dimensions and 44 tags of Rosset and Lamel (2004, section 3), in their order, and a
# model-made mapping to them from MRDA's tags. It follows the MRDA labelling guide (Dhillon et al.
# 2004). No person has checked it.
#
# A dimension's rules are tried in order, and the first that fits decides; with none it is NA.
# A rule is [tag, conditions]. It fits if the label meets any one condition, and it meets "qy^d"
# if it holds both qy and d.

information_level:
  tags: [Communication-mgt, Out-of-topic, Task, Task-management-Completion, Task-management-Order,
         Task-management-Summary, Task-management-System-Capabilities]
  mrda:
    - [Out-of-topic, j t3]  # jokes and side conversations
    - [Task-management-Summary, bs]
    - [Task-management-Order, t tc]  # the agenda, and opening or closing a topic
    - [Communication-mgt, b bk bh ba fg fh h br f fa ft fw by]
    - [Task, s qy qw qr qrr qo qh]

statement:
  tags: [Assert, Commit, Explanation, Expression, ReExplanation, Reassert]
  mrda:
    - [Commit, cc]
    - [Expression, ba fe fa ft fw by bd fg fh h]  # reactions, courtesies, words that hold the floor
    - [ReExplanation, df^r]
    - [Explanation, df]
    # MRDA's `s` is also the default for short responses, checks and directives, which claim nothing.
    - [NA, aa ar bk bh br bu f co cs]
    - [Reassert, s^r]
    - [Assert, s qh]  # a rhetorical question is a statement in the form of a question

# Greetings and farewells fall in the chatter that MRDA leaves unlabelled.
conventional:
  tags: [Closing, Opening]
  mrda: []

influence_on_listener:
  tags: [Action-directive, Explicit-Confirm-request, Explicit-Info-request,
         Implicit-Confirm-request, Implicit-Info-request, Offer, Open-Option, Re-Action-directive,
         Re-Confirm-request, Re-Info-request, Re-Offer]
  mrda:
    - [Re-Action-directive, co^r]
    - [Action-directive, co]
    - [Open-Option, cs]  # MRDA has one tag for suggestions and offers, and most are suggestions
    - [NA, bh qh]  # questions that expect no answer
    - [Re-Confirm-request, bu^r f^r g^r]
    - [Implicit-Confirm-request, s^bu s^f]
    - [Explicit-Confirm-request, bu f g]
    - [Re-Info-request, qy^r qw^r qr^r qrr^r qo^r]
    - [Implicit-Info-request, d s^br]  # a question in the form of a statement
    - [Explicit-Info-request, qy qw qr qrr qo]

agreement:
  tags: [Accept, Accept-part, Maybe, Reject, Reject-part]
  mrda:
    - [Accept-part, aap]
    - [Reject-part, arp]
    - [Accept, aa na]
    - [Reject, ar nd ng]
    - [Maybe, am]

# The guide's group of responses. Its tags do not mark an answer to an open question.
answer:
  tags: [Response-To]
  mrda:
    - [Response-To, aa aap na ar arp nd ng am no]

understanding:
  tags: [Backchannel, Completion, Correction, Non-understanding, Repeat-rephrase]
  mrda:
    - [Non-understanding, br]
    - [Correction, bc]
    - [Completion, "2"]
    - [Repeat-rephrase, m bs]
    - [Backchannel, b bk bh ba]

communicative_status:
  tags: [AbandStyle, AbandTrans, AbandChangeMind, AbandlossIdeas, Interrupted, Self-talk]
  mrda:
    - [Self-talk, t1]
    - [Interrupted, "%-"]
    - [AbandChangeMind, "%--"]  # MRDA gives no reason for abandoning, so this stands for all four
