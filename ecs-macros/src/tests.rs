//! Properties of whole expansions.

use crate::expand::{Call, misplaced_derive, resume};
use crate::model::Macro;
use proc_macro2::{Group, TokenStream, TokenTree};

/// A macro, its arguments and its item.
const SAMPLES: [(Macro, &str, &str); 10] = [
    (Macro::Relation, "many, acyclic, despawn_with_target", "struct Owes<T>(T);"),
    (Macro::Prefab, "state = Task, requires = Position", "struct Hauling(Task, Walk);"),
    (
        Macro::Attribute,
        r#"guarded, watched, sparse, on = Heal, posts = [Low], name = "Hp""#,
        "pub enum Health<T: Copy = u8, const N: usize = 1> where T: Eq { A(#[unchecked] Mutex<[T; N]>), B { next: Option<Box<Self>> } }",
    ),
    (Macro::Resource, "", "struct Hooks(fn(&A, u8) -> B, Box<dyn Fn(C) -> D>, Slots<AI, 3>);"),
    (Macro::Event, "game", "#[derive(Clone)] struct r#Over(&'static (A, *const B), ty!());"),
    (
        Macro::Behavior,
        "reads = (Option<a::Armor>, fire: Cooldown<Fire>), writes = Type, peeks = Type, on = Changed<Hp>, intercepts = Hit, posts = Hit, spawns = Bullet, inserts = Burn, despawns, parents",
        "struct Flee { speed: f32 }",
    ),
    (Macro::System, "reads = (A, <B as C>::D), writes = T", "struct Sort<T>(Vec<T>);"),
    (Macro::Prefab, "requires = Health", "struct Goblin { at: Position, gold: Stock<u8> }"),
    (
        Macro::World,
        "attributes = (A, B<C>), resources = R, events = E, outputs = O, schedule = (S, S), schedules = (Frame: (T, U)), transient = R",
        "#[derive(Debug, Default, Clone)] pub struct Game;",
    ),
    (Macro::Group, "attributes = A, needs = N, schedule = S", "pub(crate) struct Physics;"),
];

const JUNK: &str = r#"
    , = : :: .. < > & ! ? # _ 'a 0 -1 1.5 "" "é{}" () [] {} (,) self Self crate r#fn r#_a __ É ß dyn
    impl for mut Option Option<> Option<_> schedule schedules name #[cfg] #[cfg()] #[cfg(a)]
    #[unchecked] #[derive] #[event] #[cfg_attr(a)] #[cfg_attr(a,unchecked)]
"#;

fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap()
}

fn expand(which: Macro, args: &str, item: &str) -> String {
    Call::new(which, tokens(args), tokens(item)).expand().to_string()
}

/// Seeded damage to token streams.
struct Mangler {
    state: u64,
    junk: Vec<TokenStream>,
}

impl Mangler {
    fn new() -> Self {
        Self { state: 0x9E37_79B9_7F4A_7C15, junk: JUNK.split_whitespace().map(tokens).collect() }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        (self.state % bound as u64) as usize
    }

    /// Drops, doubles, replaces or adds to about one token in `rarity`.
    fn mangle(&mut self, stream: TokenStream, rarity: usize) -> TokenStream {
        let mut mangled = TokenStream::new();
        for mut token in stream {
            if let TokenTree::Group(group) = &token {
                token = Group::new(group.delimiter(), self.mangle(group.stream(), rarity)).into();
            }
            let (roll, pick) = (self.below(4 * rarity), self.below(self.junk.len()));
            if roll < 2 {
                mangled.extend(self.junk[pick].clone());
            }
            let copies = [0, 1, 0, 2].get(roll).copied().unwrap_or(1);
            mangled.extend(std::iter::repeat_n(token, copies));
        }
        mangled
    }
}

#[test]
fn mangled_input_never_panics() {
    let mut mangler = Mangler::new();
    let (mut refused, mut accepted) = (0, 0);
    for round in 0..2400 {
        let (own, args, item) = SAMPLES[round % SAMPLES.len()];
        let which =
            if mangler.below(4) == 0 { Macro::ALL[mangler.below(Macro::ALL.len())] } else { own };
        let (args, item) = (mangler.mangle(tokens(args), 12), mangler.mangle(tokens(item), 40));
        if mangler.below(8) == 0 {
            misplaced_derive(own, "", &item);
        }
        let output = Call::new(which, args, item).expand().to_string();
        *if output.contains("compile_error") { &mut refused } else { &mut accepted } += 1;
    }
    assert!(refused > 200 && accepted > 200, "{refused} refused, {accepted} accepted");
}

#[test]
fn a_mangled_resumption_never_panics() {
    let state = "world { schedule = (..a::G, #[cfg(a)] S) } { struct Game; } { true } { [attributes 1 schedule 2] [1 3] }";
    assert!(!resume(tokens(state)).to_string().contains("compile_error"));
    let mut mangler = Mangler::new();
    for _ in 0..1000 {
        resume(mangler.mangle(tokens(state), 20));
    }
}

#[test]
fn mangled_arguments_keep_the_item() {
    let mut mangler = Mangler::new();
    for round in 0..400 {
        let (which, args, _) = SAMPLES[round % SAMPLES.len()];
        let args = mangler.mangle(tokens(args), 6);
        let output = Call::new(which, args.clone(), tokens("struct Kept;")).expand();
        assert!(output.to_string().contains("struct Kept"), "{args}");
    }
}

#[test]
fn good_input_gives_valid_code_without_unsafe() {
    for (which, args, item) in SAMPLES {
        let output = expand(which, args, item);
        assert!(syn::parse_file(&output).is_ok(), "{output}");
        assert!(!output.contains("compile_error") && !output.contains("unsafe"), "{output}");
        assert_eq!(output, expand(which, args, item));
    }
}

#[test]
fn the_crate_key_replaces_every_path() {
    for (which, args, item) in SAMPLES {
        let output = expand(which, &format!("crate = engine::ecs, {args}"), item);
        assert!(output.contains("engine :: ecs") && !output.contains("ecs_core"), "{output}");
    }
}

#[test]
fn a_world_grows_in_step_with_its_lists() {
    let size = |count: usize| {
        let list = |prefix| (0..count).map(|at| format!("{prefix}{at},")).collect::<String>();
        let args = format!("attributes = ({}), schedule = ({})", list("A"), list("B"));
        expand(Macro::World, &args, "struct Game;").len()
    };
    assert!(size(200) < size(50) * 9 / 2);
}
