//! Matches the people in an import with the workspace's members.

use std::collections::{HashMap, HashSet};

use domain::{
    ImportChoices, ImportProblem, Imported, ImportedProperty, MappedPerson, Member, Person, PropertyKind,
    PropertyValue, Remark, Result, Role, UserId, limits, text,
};

/// Folded. A column of one of these names holds people, if a member or an address is among them.
const COLUMNS: [&str; 9] = [
    "assignee",
    "assignees",
    "assigned to",
    "members",
    "responsavel",
    "responsaveis",
    "responsable",
    "assigne",
    "assigne a",
];

pub struct People {
    /// By the name key of how the file writes them.
    by_key: HashMap<String, (MappedPerson, Option<UserId>)>,
    /// The matches that went by neither an address nor a choice.
    guesses: Vec<Remark>,
    /// For each of the import's properties, whether it becomes a person property.
    pub properties: Vec<bool>,
    importer: UserId,
    /// Only an owner may store a comment as somebody else's.
    is_owner: bool,
}

/// A cell may list several.
pub fn listed(value: &PropertyValue) -> Vec<&str> {
    match value {
        PropertyValue::Choices(people) => people.iter().map(String::as_str).collect(),
        PropertyValue::Text(cell) => cell.split([',', ';']).map(str::trim).filter(|it| !it.is_empty()).collect(),
        _ => Vec::new(),
    }
}

fn may_hold_people(property: &ImportedProperty, is_own_export: bool) -> bool {
    let is_words = matches!(property.kind, PropertyKind::Text | PropertyKind::Select | PropertyKind::MultiSelect);
    property.kind == PropertyKind::Person
        || (is_words && !is_own_export && COLUMNS.contains(&text::fold(&property.name).replace('_', " ").as_str()))
}

impl People {
    /// What was not chosen goes by address, and then by name. Whoever made the export is otherwise the importer.
    pub fn new(imported: &Imported, choices: &ImportChoices, members: &[Member], importer: UserId) -> Result<Self> {
        let only = |is_it: &dyn Fn(&Person) -> bool| {
            let mut fitting = members.iter().map(|member| &member.person).filter(|person| is_it(person));
            fitting.next().filter(|_| fitting.next().is_none())
        };
        let same = |a: &str, b: &str| text::name_key(a) == text::name_key(b);
        let addressed = |address: &str| only(&|person| same(&person.email, address));
        if let Some((_, address)) = choices.people.iter().find(|(_, it)| !it.is_empty() && addressed(it).is_none()) {
            return Err(ImportProblem::NoSuchMember { address: text::shorten(address, 80) }.into());
        }
        let (mut guesses, mut labels) = (Vec::new(), HashSet::new());
        let mut matched = |key: &str| {
            // An address must not become a label, which a public link would show.
            let (own_name, address) = match key.strip_suffix('>').and_then(|it| it.split_once('<')) {
                Some((name, address)) => (Some(name.trim()).filter(|it| !it.is_empty()), address),
                None => (Some(key).filter(|it| !it.trim_start_matches('@').contains('@')), key),
            };
            let given = imported.names.iter().find(|(it, _)| same(it, address)).map(|(_, name)| name.as_str());
            let given = given.or(own_name.map(|it| it.trim_start_matches('@')));
            let name = text::shorten(given.or(address.split('@').next()).unwrap_or(key), limits::NAME - 8);
            let member = match choices.people.iter().rfind(|(other, _)| same(other, key) || same(other, &name)) {
                Some((_, address)) => addressed(address),
                None => addressed(address).or_else(|| {
                    let guess = only(&|person| given.is_some_and(|name| same(&person.name, name))).or_else(|| {
                        only(&|person| person.id == importer && imported.exporter.as_deref() == Some(key))
                    })?;
                    guesses.push(Remark::MemberGuessed { name: text::shorten(key, 80), member: guess.email.clone() });
                    Some(guess)
                }),
            };
            let name =
                if member.is_some() { name } else { text::numbered(&name, |it| labels.insert(text::name_key(it))) };
            (
                MappedPerson { key: key.to_owned(), name, member: member.map(|it| it.email.clone()) },
                member.map(|it| it.id),
            )
        };

        let is_own_export = imported.notes.iter().any(|note| note.origin.starts_with("sidelong:"));
        let candidates: Vec<_> = imported.properties.iter().map(|it| may_hold_people(it, is_own_export)).collect();
        let mut properties: Vec<_> = imported.properties.iter().map(|it| it.kind == PropertyKind::Person).collect();
        let mut by_key = HashMap::new();
        for note in &imported.notes {
            let values = note.values.iter().filter(|(property, _)| candidates[*property]);
            let assignees =
                values.flat_map(|(property, value)| listed(value).into_iter().map(move |it| (Some(*property), it)));
            let authors = note.comments.iter().filter_map(|comment| Some((None, comment.author.as_deref()?)));
            for (property, key) in assignees.chain(authors) {
                let (_, member) = by_key.entry(text::name_key(key)).or_insert_with(|| matched(key));
                property.inspect(|property| properties[*property] |= member.is_some() || key.contains('@'));
            }
        }
        // So many names would not fit a list of labels.
        if by_key.len() > limits::PROPERTIES {
            properties = imported.properties.iter().map(|it| it.kind == PropertyKind::Person).collect();
        }
        let is_owner = members.iter().any(|member| member.person.id == importer && member.role == Role::Owner);
        Ok(Self { by_key, guesses, properties, importer, is_owner })
    }

    pub fn mapping(&self) -> Vec<MappedPerson> {
        let mut all: Vec<_> = self.by_key.values().map(|(person, _)| person.clone()).collect();
        all.sort_by_cached_key(|person| (text::fold(&person.name), person.key.clone()));
        all.truncate(limits::PROPERTIES);
        all
    }

    /// The member, or else the name.
    pub fn find(&self, key: &str) -> Result<UserId, &str> {
        self.by_key.get(&text::name_key(key)).map_or(Err(""), |(person, member)| member.ok_or(&person.name))
    }

    /// Whose a comment is stored as, and its text, which begins with its author's name if it is nobody's.
    pub fn signed(&self, comment: &domain::ImportedComment) -> (Option<UserId>, String) {
        match comment.author.as_ref().and_then(|author| self.by_key.get(&text::name_key(author))) {
            None => (Some(self.importer), comment.text.clone()),
            Some((_, Some(member))) if self.is_owner || *member == self.importer => {
                (Some(*member), comment.text.clone())
            }
            Some((person, _)) => (
                None,
                format!("**{}:** {}", person.name.replace(['*', '_', '[', ']', '`', '<', '\\'], ""), comment.text),
            ),
        }
    }

    pub fn remarks(&self, imported: &Imported) -> Vec<Remark> {
        let authors = || imported.notes.iter().flat_map(|note| &note.comments).filter_map(|it| it.author.as_ref());
        let is_denied = !self.is_owner && authors().any(|it| self.find(it).is_ok_and(|member| member != self.importer));
        // A column in which nobody is a member stays as it is.
        let is_changed = self.properties.contains(&true) || authors().next().is_some();
        let strangers = self.mapping().into_iter().filter(|person| is_changed && person.member.is_none());
        strangers
            .map(|it| Remark::NotAMember { name: it.name })
            .chain(self.guesses.iter().cloned())
            .chain(is_denied.then_some(Remark::AuthorsAsNames))
            .collect()
    }
}
