//! Every size that input may reach. `docs/settings.md` lists them for people.

/// In characters. Trello allows card names of this length, and people do use them as notices.
pub const TITLE: usize = 16_384;
pub const BODY_BYTES: usize = 5 * 1024 * 1024;
/// One message from an open editor, which may hold a whole text.
pub const TEXT_UPDATE_BYTES: usize = BODY_BYTES + 1024 * 1024;
/// Those of one embed or one public page, with all that is inside them. Any more stay links.
pub const EMBEDS: usize = 30;
/// The HTML of a text's embeds that it has more than once, not counting the first of each.
pub const REPEATED_EMBED_BYTES: usize = 256 * 1024;
pub const EMBED_DEPTH: usize = 3;
/// In characters.
pub const EMBEDDED_TEXT: usize = 20_000;
pub const EMBEDDED_ROWS: usize = 50;
pub const FILE_BYTES: usize = 100 * 1024 * 1024;
/// The name of a tag, column, property, option, view or file, in characters.
pub const NAME: usize = 512;
pub const PROPERTY_TEXT: usize = 10_000;
pub const EMAIL: usize = 254;
pub const PASSWORD_MIN: usize = 8;
pub const PASSWORD: usize = 1_000;
pub const SEARCH: usize = 1_000;
pub const MESSAGE: usize = 20_000;
/// Notes and boards that one message points at.
pub const MENTIONS: usize = 10;
/// Of the text selected in the editor, in characters. The model is told when there was more.
pub const PASSAGE: usize = 8_000;
/// The latest that match. Searching finds the rest.
pub const CONVERSATIONS_SHOWN: usize = 200;
pub const PLANS: usize = 100;
/// The largest number that a plan may name.
pub const PLAN_AMOUNT: i64 = 1_000_000_000_000;
/// A model's base URL or API key, in bytes.
pub const MODEL_SETTING: usize = 4_000;

pub const TAGS_PER_NOTE: usize = 100;
/// A file is read whole to get at its text.
pub const READ_FILE_BYTES: usize = 25 * 1024 * 1024;
pub const FILES_PER_NOTE: usize = 1_000;
/// Links past these stay text that can be followed, but are neither backlinks nor renamed.
pub const LINKS_PER_NOTE: usize = 5_000;
/// In one duplication of a note with its board.
pub const COPIED_NOTES: usize = 2_000;
pub const VIEWS: usize = 200;
pub const WIP_LIMIT: usize = 100_000;
pub const COLUMNS_PER_BOARD: usize = 500;
pub const BOARD_DEPTH: usize = 32;
/// Notes one inside another, whether under a note or on its board.
pub const TREE_DEPTH: usize = 100;
/// Of one level of the tree, until all are asked for.
pub const TREE_LEVEL: usize = 100;
/// Notes that are unfolded in the tree at once.
pub const TREE_OPEN: usize = 1_000;
pub const FAVOURITES: usize = 100;
/// Of a table, or of one level of the tree. The rest are counted, and found by filtering.
pub const TABLE_ROWS: usize = 50_000;
/// The rows of a table or of the tree that are fetched together.
pub const ROWS_FETCHED: usize = 100;
/// The cells that one paste, fill or clearing changes.
pub const CELLS: usize = 10_000;
/// Under an open note: the notes that are under it, and those that relate to it.
pub const FAMILY_SHOWN: usize = 100;
pub const PROPERTIES: usize = 500;
/// Cards in a selection, and values in any one filter.
pub const SELECTION: usize = 100;
/// Notes that one change updates, moves or trashes.
pub const BULK: usize = 1_000;
/// In one column on screen. The rest are counted, and found by searching.
pub const CARDS_SHOWN: usize = 1_000;
/// Of each column, in a page's first HTML. The rest are fetched once it is awake.
pub const CARDS_SEEDED: usize = 20;
/// A patch that would hold more notes than this resets the tabs instead.
pub const PATCH_NOTES: usize = 1_000;
/// The boards and lists that a device remembers, and the notes whose text it keeps.
pub const DEVICE_VIEWS: usize = 50;
pub const DEVICE_TEXTS: usize = 300;
/// Of the texts that a device fetches ahead, together.
pub const PREFETCHED_BYTES: usize = 2 * 1024 * 1024;
pub const NOTES_PER_PAGE: usize = 100;
pub const VERSIONS_SHOWN: usize = 1_000;

/// Packed or unpacked.
pub const IMPORT_BYTES: usize = 2_000 * 1024 * 1024;
/// Text is held in memory, and attachments are not.
pub const IMPORT_TEXT_BYTES: usize = 500 * 1024 * 1024;
/// Files, rows or notes.
pub const IMPORT_ITEMS: usize = 250_000;
pub const IMPORT_CELLS: usize = 10_000_000;
/// One inside another.
pub const IMPORT_ZIPS: usize = 3;
pub const IMPORT_FOLDERS: usize = 50;
/// The rest are counted.
pub const IMPORT_REMARKS: usize = 1_000;

pub const INSTRUCTIONS: usize = 4_000;
/// Tokens and sign-ins of one person.
pub const CONNECTIONS: usize = 200;
pub const CLIENT_NAME: usize = 80;
pub const TOKEN_DAYS: usize = 3_650;
/// Of one connection.
pub const CALLS_PER_MINUTE: usize = 6_000;
/// Of OAuth clients, on the whole server.
pub const REGISTRATIONS_PER_MINUTE: usize = 60;
/// Files that one person has reserved or sent, and not yet attached.
pub const WAITING_UPLOADS: usize = 100;
/// A tab's report of what it shows.
pub const SCREEN_BYTES: usize = 64 * 1024;
/// One request to the MCP endpoint or the HTTP API.
pub const CALL_BYTES: usize = 32 * 1024 * 1024;
/// A longer result of the HTTP API comes in pages.
pub const API_RESULT_BYTES: usize = 8 * 1024 * 1024;
/// Of one person in a workspace.
pub const WEBHOOKS: usize = 20;
/// In bytes.
pub const WEBHOOK_URL: usize = 2_000;

/// Of a person or a workspace, in characters.
pub const SHORT_NAME: usize = 80;
/// That one person belongs to.
pub const WORKSPACES: usize = 100;
pub const MEMBERS: usize = 1_000;
/// Waiting in one workspace.
pub const INVITATIONS: usize = 200;
pub const INVITATION_DAYS: usize = 7;
pub const RESET_HOURS: usize = 24;
pub const COMMENT: usize = 10_000;
pub const COMMENTS_PER_NOTE: usize = 1_000;
/// The latest in an inbox.
pub const NOTICES_SHOWN: usize = 200;

// Of one process. Past these it answers 503.
pub const REQUESTS_AT_ONCE: usize = 512;
/// Of all large requests together, less files and imports, which are not held in memory.
pub const BODY_BYTES_AT_ONCE: usize = 128 * 1024 * 1024;
pub const LIVE_TABS: usize = 10_000;
pub const TURNS_AT_ONCE: usize = 500;
/// Of each kind on the Today page, and in a digest.
pub const AGENDA: usize = 500;
/// The notes in a calendar or a feed, and those beside it that have no date.
pub const CALENDAR: usize = 2_000;
pub const UNDATED: usize = 100;
/// The bytes of a repeat's rule.
pub const RULE: usize = 1_000;
/// How long before a due date a reminder may be.
pub const REMINDER_DAYS: usize = 366;
pub const FEEDS: usize = 100;
/// The bytes of a push subscription.
pub const PUSH_TARGET: usize = 2_000;
