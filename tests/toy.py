from da_component.testing import toy_dialogs

__all__ = ["toy_dialogs"]
