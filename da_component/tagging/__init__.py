"""The model, the pipeline that every turn takes, and the tracker."""
