//! The only tags and attributes that rendered Markdown may have.

use std::sync::LazyLock;

pub(super) static SANITISER: LazyLock<ammonia::Builder<'static>> = LazyLock::new(|| {
    let mut sanitiser = ammonia::Builder::default();
    sanitiser
        .rm_tags(["map", "area"])
        .attribute_filter(|_, name, value| {
            (name != "src" || value.starts_with("/shared/") || value.starts_with("/files/")).then_some(value.into())
        })
        .add_generic_attributes(["data-callout", "data-math-style"])
        .add_tag_attributes("div", ["class", "id"])
        .add_tag_attributes("summary", ["class"])
        .add_tag_attributes("code", ["class"])
        .add_tag_attributes("details", ["open"])
        .add_tags(["input"])
        .add_tag_attributes("input", ["checked"])
        .set_tag_attribute_value("input", "type", "checkbox")
        .set_tag_attribute_value("input", "disabled", "");
    sanitiser
});
