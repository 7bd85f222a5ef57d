from apps.reports.models.courses import Archive, Commentary
from apps.reports.models.warning import PolicyWarning, RuleWarning, WarningList, WarningRule

__all__ = ["Archive", "Commentary", "PolicyWarning", "RuleWarning", "WarningList", "WarningRule"]
