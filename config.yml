# Rasa's usual pipeline, with dialog acts. docs/reference/rasa.md explains it, and examples/rasa_bot is a whole bot.
recipe: default.v1
assistant_id: my_assistant
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: RegexFeaturizer
  - name: LexicalSyntacticFeaturizer
  - name: CountVectorsFeaturizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 1
    max_ngram: 4
  - name: DIETClassifier
    epochs: 100
    constrain_similarities: true
  - name: EntitySynonymMapper
  - name: FallbackClassifier
    threshold: 0.7

  # The first line is enough. It changes no intent, entity or story.
  - name: da_component.rasa.DialogActTagger
    # model: en-general       # or the folder of a model of your own
    # corpus: calls.jsonl     # or labelled dialogs for `rasa train` to learn from
    # history_turns: 10
    # act_entity: dialog_act  # lets the main act fill a slot and drive rules

policies:
  - name: MemoizationPolicy
  - name: RulePolicy
  - name: TEDPolicy
    max_history: 5
    epochs: 100
    constrain_similarities: true
