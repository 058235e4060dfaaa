//! What all settings have in common.

/// A setting that is present but empty, as in an unfilled environment file, counts as unset.
pub fn non_empty(setting: Option<String>) -> Option<String> {
    setting.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
