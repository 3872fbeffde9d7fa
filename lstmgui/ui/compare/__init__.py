"""The Compare workspace: runs that differ in a setting, trained together."""
