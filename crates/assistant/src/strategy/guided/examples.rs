//! The fixed part of every guided request. It is the same for everybody, so that a local server reads it only once.

use crate::prompt::System;

/// The instructions, and then each example: a request after `> `, and on its last line the reply.
const LESSON: &str = include_str!("examples.txt");

pub fn system(system: &System) -> String {
    system.task_definition() + LESSON.split("\n> ").next().unwrap_or_default().trim()
}

pub fn exchanges() -> Vec<(&'static str, &'static str)> {
    LESSON.split("\n> ").skip(1).filter_map(|example| example.trim().rsplit_once('\n')).collect()
}
