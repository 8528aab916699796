recipe: default.v1
assistant_id: box_office
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
  - name: LogisticRegressionClassifier
  - name: FallbackClassifier
    threshold: 0.4
  - name: da_component.rasa.DialogActTagger
    act_entity: dialog_act

policies:
  - name: RulePolicy
