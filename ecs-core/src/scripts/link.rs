//! Checking each script's declaration against the world and the other scripts.

use super::exposed::{Offer, Vocabulary};
use super::fault::hint;
use super::library::{Function, Home, Library, Member, Message, Script, TypeRef, Use};
use super::manifest::{self, Code, Form, Manifest, Mention, Sheet};
use crate::base::facts::Sort;
use crate::base::hash::name_key;
use crate::base::order;
use rhai::AST;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// What a name stands for.
#[derive(Clone, Copy)]
struct Meaning<'a> {
    sort: Sort,
    /// `None` for a Behavior, a System, or a type that the world keeps from scripts.
    ty: Option<TypeRef>,
    offer: Option<&'a Offer>,
}

impl Meaning<'_> {
    fn yields(&self) -> bool {
        self.offer.is_some_and(|offer| offer.yields)
    }
}

struct Names<'a> {
    meanings: BTreeMap<String, Meaning<'a>>,
    /// The scripts of earlier loads, whose names are not among `meanings`.
    earlier: &'a Library,
    /// The name of the world's `#[scripts]`.
    owner: &'a str,
    /// The scripts that did not compile, whose names should cause no further errors.
    broken: Vec<String>,
}

/// Compiles and checks `sheets`, and adds them to `earlier`. The library is of use only if none of
/// them has a problem afterwards.
pub(super) fn link(earlier: &Library, sheets: &mut [Sheet], vocabulary: &Vocabulary) -> Library {
    let (meanings, owner) = (BTreeMap::new(), vocabulary.owner);
    let mut names = Names { meanings, earlier, owner, broken: Vec::new() };
    for &(name, sort) in &vocabulary.listed {
        names.meanings.insert(name.to_owned(), Meaning { sort, ty: None, offer: None });
    }
    for (at, offer) in
        vocabulary.data.iter().enumerate().chain(vocabulary.events.iter().enumerate())
    {
        let meaning =
            Meaning { sort: offer.sort, ty: Some(TypeRef::Compiled(at)), offer: Some(offer) };
        if !(offer.yields && names.meanings.contains_key(&offer.name)) {
            names.meanings.insert(offer.name.clone(), meaning);
        }
    }
    for name in ["Attached", "Detached"] {
        let meaning = Meaning { sort: Sort::Lifecycle, ty: None, offer: None };
        names.meanings.insert(name.to_owned(), meaning);
    }

    let (mut asts, mut manifests) = (Vec::new(), Vec::new());
    for (file, sheet) in sheets.iter_mut().enumerate() {
        let (ast, declared) = manifest::compile(sheet).unwrap_or_else(|| {
            names.broken.push(sheet.name.to_owned());
            Default::default()
        });
        asts.push(ast);
        manifests.extend(declared.into_iter().map(|manifest| (file, manifest)));
    }
    order::sort_by(&mut manifests, |(_, a), (_, b)| (a.order, &a.name).cmp(&(b.order, &b.name)));

    let mut library = earlier.clone();
    let (mut attributes, mut paths) = (library.attributes.len(), HashMap::new());
    manifests.retain(|(file, manifest)| {
        let name = &manifest.name;
        if names.meaning(name).is_some_and(|meaning| !meaning.yields()) {
            let other = paths
                .get(name)
                .map_or("a compiled type".to_owned(), |path| format!("something in {path}"));
            sheets[*file].report(
                manifest.at,
                format!("`{name}` is already the name of {other}; rename one"),
            );
            return false;
        }
        paths.insert(name.clone(), sheets[*file].path);
        let (sort, place) = match manifest.form {
            Form::Behavior => (Sort::Behavior, None),
            Form::Attribute => {
                attributes += 1;
                (Sort::Attribute, Some(attributes - 1))
            }
            Form::Event => {
                let game = manifest.flags.contains(&"game");
                library.homes.insert((**name).into(), Home::Event(library.events.len()));
                library.events.push(Arc::new(Message { shape: manifest.shape.clone(), game }));
                (
                    if game { Sort::GameEvent } else { Sort::LocalEvent },
                    Some(library.events.len() - 1),
                )
            }
        };
        names
            .meanings
            .insert(name.clone(), Meaning { sort, ty: place.map(TypeRef::Script), offer: None });
        true
    });

    for (file, manifest) in manifests.into_iter().filter(|(_, it)| it.form != Form::Event) {
        let script = names.script(&mut sheets[file], manifest, std::mem::take(&mut asts[file]));
        let heard = [(&script.on, false), (&script.intercepts, true)];
        library
            .heard
            .extend(heard.iter().flat_map(|(list, it)| list.iter().map(|on| (on.0.ty, *it))));
        if script.is_behavior {
            let is_before = |it: &Arc<Script>| (it.order, &it.name) < (script.order, &script.name);
            library
                .behaviors
                .insert(library.behaviors.partition_point(is_before), Arc::new(script));
        } else {
            library.homes.insert(script.name.clone(), Home::Attribute(library.attributes.len()));
            library.attributes.push(Arc::new(script));
        }
    }
    for (rank, script) in library.behaviors.iter().enumerate() {
        library.homes.insert(script.name.clone(), Home::Behavior(rank));
        library.ranks.insert(script.key, rank);
    }
    library
}

/// `FireRate` as `fire_rate`, `HTTPCache` as `http_cache`, and `Changed<Health>` as `changed_health`.
pub(super) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let starts_word = letter.is_uppercase()
            && at > 0
            && (!letters[at - 1].is_uppercase()
                || letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
        if (starts_word || !letter.is_alphanumeric()) && !snake.ends_with('_') {
            snake.push('_');
        }
        if letter.is_alphanumeric() {
            snake.extend(letter.to_lowercase());
        }
    }
    snake.trim_end_matches('_').to_owned()
}

impl Names<'_> {
    fn meaning(&self, name: &str) -> Option<Meaning<'_>> {
        let earlier = || {
            let (sort, place) = match *self.earlier.homes.get(name)? {
                Home::Behavior(_) => (Sort::Behavior, None),
                Home::Attribute(at) => (Sort::Attribute, Some(at)),
                Home::Event(at) if self.earlier.events[at].game => (Sort::GameEvent, Some(at)),
                Home::Event(at) => (Sort::LocalEvent, Some(at)),
            };
            Some(Meaning { sort, ty: place.map(TypeRef::Script), offer: None })
        };
        let own = self.meanings.get(name).copied();
        own.filter(|meaning| !meaning.yields()).or_else(earlier).or(own)
    }

    fn script(&self, sheet: &mut Sheet, manifest: Manifest, code: Code) -> Script {
        let flag = |key| manifest.flags.contains(&key);
        let mut script = Script {
            name: (*manifest.name).into(),
            key: name_key(&manifest.name),
            text_key: name_key(sheet.text),
            path: sheet.path.to_owned(),
            is_behavior: manifest.form == Form::Behavior,
            spawns_any: flag("spawns"),
            flags: manifest.flags.clone(),
            shape: manifest.shape,
            order: manifest.order,
            program: code.running,
            ..Script::default()
        };
        let mut complete = sheet.problems.is_empty();
        let mut wanted = Vec::new();
        for mention in &manifest.mentions {
            if let Err(problem) =
                self.enter(&mut script, mention, &mut wanted, sheet, &code.written)
            {
                complete = false;
                problem.into_iter().for_each(|message| sheet.report(mention.at, message));
            }
        }
        let state = script
            .shape
            .0
            .iter()
            .enumerate()
            .map(|(at, field)| (field.0.clone(), Member::State(at)));
        let access =
            script.access.iter().enumerate().map(|(at, it)| (it.field.clone(), Member::Access(at)));
        script.members = state.chain(access).collect();
        order::sort_by(&mut script.members, |a, b| a.0.cmp(&b.0));
        let is_peeked = |entry: &Use| script.peeks.iter().any(|peek| peek.ty == entry.ty);
        script.shadowed = script.access.iter().any(|entry| entry.writes && is_peeked(entry));

        if script.is_behavior {
            script.update = function(sheet, &code.written, "update", &["()", "(dt)"]);
            wanted.push("update".to_owned());
        } else {
            script.constrain = function(sheet, &code.written, "constrain", &["()"]);
            script.notify = function(sheet, &code.written, "notify", &["()", "(before)"]);
            wanted.extend(["constrain", "notify"].map(String::from));
        }
        // After a mistake in the declaration, these would only repeat it.
        if complete {
            super::lint::check(sheet, &script, &code.written, &wanted);
            if script.is_behavior
                && script.update.is_none()
                && wanted.len() == 1
                && sheet.problems.is_empty()
            {
                sheet.report(manifest.at, format!("`{}` would never run; give it `fn update(dt)`, or an event under `on` or `intercepts`", script.name));
            }
        }
        script
    }

    /// Adds one entry to `script`, and the name of its handler to `wanted`. The error is `None` if it
    /// follows from one that has been reported.
    fn enter(
        &self,
        script: &mut Script,
        &Mention { key, ref text, at }: &Mention,
        wanted: &mut Vec<String>,
        sheet: &mut Sheet,
        ast: &AST,
    ) -> Result<(), Option<String>> {
        if key == "spawns" {
            script.spawns.push((text.clone(), at));
            return Ok(());
        }
        let accesses = matches!(key, "reads" | "writes");
        let (label, name) = match text.split_once(':') {
            Some((label, name)) if accesses || key == "peeks" => (Some(label.trim()), name.trim()),
            _ => (None, text.trim()),
        };
        let inner = name
            .strip_prefix("Option<")
            .and_then(|rest| rest.strip_suffix('>'))
            .filter(|_| accesses);
        let (name, owner) = (inner.unwrap_or(name).trim(), script.name.clone());
        let meaning = self.resolve(script, key, name)?;
        let single = matches!(meaning.sort, Sort::Resource | Sort::GameEvent);
        if inner.is_some() && single {
            return Err(Some(format!(
                "the resource `{name}` is always there, so drop the `Option`"
            )));
        }
        let field =
            label.map_or_else(|| snake_case(name.split('<').next().unwrap_or(name)), String::from);
        let entry = meaning.ty.map(|ty| Use {
            name: name.into(),
            ty,
            field: (*field).into(),
            writes: key == "writes",
            optional: inner.is_some(),
            single,
        });
        let twice = |places| Err(Some(format!("`{owner}` lists `{name}` twice {places}")));

        if let "on" | "intercepts" = key {
            let handler =
                format!("{}_{}", if key == "on" { "on" } else { "intercept" }, snake_case(name));
            if wanted.contains(&handler) {
                return twice(format!(
                    "under `{key}`, or with another event whose handler is `{handler}`"
                ));
            }
            let forms: &[_] = if key == "on" { &["()", "(event)"] } else { &["(event)"] };
            let problems_before = sheet.problems.len();
            let function = function(sheet, ast, &handler, forms);
            let missing =
                format!("`{owner}` has `{name}` under `{key}` but has no `fn {handler}(event)`");
            let function =
                function.ok_or((sheet.problems.len() == problems_before).then_some(missing))?;
            wanted.push(handler);
            match entry {
                Some(entry) if key == "on" => script.on.push((entry, function)),
                Some(entry) => script.intercepts.push((entry, function)),
                None if name == "Attached" => script.attached = Some(function),
                None => script.detached = Some(function),
            }
            return Ok(());
        }
        let entry = entry.ok_or(None)?;
        let taken = accesses && script.shape.names().any(|state| state == field);
        let list = match key {
            "peeks" => &mut script.peeks,
            "posts" => &mut script.posts,
            "inserts" => &mut script.inserts,
            "links" => &mut script.links,
            _ => &mut script.access,
        };
        if list.iter().any(|other| other.ty == entry.ty) {
            return twice(match accesses {
                true => {
                    "among its `reads` and `writes`; list it once, under `writes`, which also reads"
                        .to_owned()
                }
                false => format!("under `{key}`; take one out"),
            });
        }
        if taken
            || (accesses || key == "peeks") && list.iter().any(|other| other.field == entry.field)
        {
            return Err(Some(format!(
                "`{owner}` would have two fields called `{field}`; name this one, as in \"other_{field}: {name}\""
            )));
        }
        list.push(entry);
        Ok(())
    }

    /// What `name` is, if `script` may have it under `key`.
    fn resolve(
        &self,
        script: &Script,
        key: &str,
        name: &str,
    ) -> Result<Meaning<'_>, Option<String>> {
        let owner = &script.name;
        let Some(meaning) = self.meaning(name) else {
            // A broken file of events could have declared any name.
            let is_event = matches!(key, "on" | "intercepts" | "posts");
            if self.broken.iter().any(|broken| is_event || broken == name) {
                return Err(None);
            }
            let built_in =
                ["Changed<", "Added<", "Removing<", "Linked<", "Unlinked<", "LinkRefused<"];
            let help = match built_in.iter().any(|start| name.starts_with(start)) {
                true => format!(
                    "; it needs `{name}` under `{key}` in the `#[scripts]` on `{}`",
                    self.owner
                ),
                false => hint(name, self.meanings.keys().map(String::as_str)),
            };
            return Err(Some(format!(
                "there is no Attribute, resource or event called `{name}`{help}"
            )));
        };
        let noun = crate::check::rules::noun(meaning.sort);
        let (fits, takes) = match (key, meaning.sort) {
            (_, Sort::Behavior | Sort::System) => {
                return Err(Some(format!(
                    "`{owner}` names the {noun} `{name}` in `{key}`; share an Attribute or post an event instead"
                )));
            }
            ("reads" | "writes", sort) => {
                (matches!(sort, Sort::Attribute | Sort::Resource), "Attributes and resources")
            }
            ("peeks", Sort::Relation) => (true, ""),
            ("peeks" | "inserts", sort) => (sort == Sort::Attribute, "Attributes"),
            ("links", sort) => (sort == Sort::Relation, "relations"),
            ("posts", sort) if !script.is_behavior => {
                (sort == Sort::LocalEvent, "only local events in an Attribute")
            }
            ("posts", sort) => {
                (matches!(sort, Sort::LocalEvent | Sort::GameEvent), "events that are not built in")
            }
            ("intercepts", Sort::Lifecycle | Sort::Notice(_)) => {
                (false, "events that can be cancelled")
            }
            (_, sort) => {
                (!matches!(sort, Sort::Attribute | Sort::Resource | Sort::Relation), "events")
            }
        };
        if !fits {
            let noun = if let Sort::Changed(_) = meaning.sort { "built-in event" } else { noun };
            return Err(Some(format!(
                "`{owner}` names the {noun} `{name}` in `{key}`, which takes {takes}"
            )));
        }
        let needs = match key {
            "peeks" => "reads",
            "inserts" | "links" => "writes",
            other => other,
        };
        let is_own =
            meaning.sort == Sort::Lifecycle || matches!(meaning.ty, Some(TypeRef::Script(_)));
        if is_own || meaning.offer.is_some_and(|offer| offer.keys.contains(&needs)) {
            return Ok(meaning);
        }
        let needs = if meaning.sort == Sort::Relation { key } else { needs };
        Err(Some(format!(
            "the game does not let scripts have `{name}` under `{key}`; that needs `{needs} = {name}` in the `#[scripts]` on `{}`",
            self.owner
        )))
    }
}

/// The function `name`, which takes one of the lists of parameters in `forms`.
fn function(sheet: &mut Sheet, ast: &AST, name: &str, forms: &[&str]) -> Option<Function> {
    let mut found: Vec<_> = ast.iter_fn_def().filter(|function| function.name == name).collect();
    order::sort_by_key(&mut found, |function| super::lint::start(sheet, function));
    let (first, last) = (found.first()?, found.last()?);
    let arity = first.params.len();
    let fits = |form: &&str| arity == usize::from(*form != "()");
    if found.len() == 1 && forms.iter().any(fits) && first.this_type.is_none() {
        return Some(Function { name: name.to_owned(), arity, at: first.body.start_position() });
    }
    let forms: Vec<_> = forms.iter().map(|form| format!("`fn {name}{form}`")).collect();
    sheet.report(
        super::lint::start(sheet, last),
        format!("write this once, as {}", forms.join(" or ")),
    );
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_become_snake_case() {
        for (name, snake) in [
            ("FireRate", "fire_rate"),
            ("HTTPCache", "http_cache"),
            ("Changed<Health>", "changed_health"),
            ("Hit<Fire, Ice>", "hit_fire_ice"),
            ("low_ammo", "low_ammo"),
            ("Vec2", "vec2"),
        ] {
            assert_eq!(super::snake_case(name), snake);
        }
    }
}
