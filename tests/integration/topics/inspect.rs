use super::*;

#[test]
fn an_inspection_shows_all_that_an_entity_has() {
    let mut game = with_files(&[
        (
            "Itch.rhai",
            r#"behavior(#{ state: #{ n: 1, m: 0.1 }, posts: "Scratch", on: "Attached" });
            fn on_attached() { post_after(4, "Scratch"); }"#,
        ),
        ("events.rhai", r#"event("Scratch", #{ fields: #{ hard: true } });"#),
        ("all.toml", "mule = { Health = 3, Itch = { n = 2 } }"),
    ]);
    let (mule, cart, barn) =
        (game.spawn_definition("mule", ()).unwrap(), game.spawn(()), game.spawn(()));
    game.insert(mule, hauling()).unwrap();
    game.set_parent(mule, barn).unwrap();
    game.set_parent(cart, mule).unwrap();
    game.link(mule, barn, Threat(0.5)).unwrap();
    game.link(cart, mule, Targets).unwrap();
    game.flush().unwrap();
    game.tick(0.25).unwrap();
    game.set_enabled(barn, false).unwrap();

    let inspection = game.inspect(mule).unwrap();
    let expected = "entity 0v1 (mule), off
  Task: Haul
  Cargo(1)
  Health(3)
  Walk
  Itch: {m: 0.1, n: 2}
  state of Task: Task, Cargo, Walk
  child of 257v1
  parent of 256v1
  link from 256v1: Targets
  link to 257v1: Threat(0.5)
  in 0.750 s, and every 1 s: Bell(7)
  in 3.750 s: Scratch: {hard: true}
";
    assert_eq!(inspection.to_string(), expected);
    assert_eq!(inspection.part("Health").unwrap().data, Some(Data::Int(3)));
    assert_eq!(
        inspection.part("Itch").unwrap().data.as_ref().unwrap().get("n"),
        Some(&Data::Int(2))
    );
    assert!(game.entities().eq([mule, cart, barn]));
    game.despawn(barn);
    assert_eq!(game.inspect(mule), None);
}

#[attribute]
struct Opaque;

#[attribute]
#[derive(Serialize)]
struct OnlyData {
    owner: Entity,
    size: Option<f32>,
}

#[attribute]
#[derive(Debug)]
struct OnlyDebug<T>(#[allow(dead_code, reason = "it is only shown")] T);

#[world(attributes = (Opaque, OnlyData, OnlyDebug<u8>))]
struct Bare;

#[test]
fn it_demands_nothing_of_a_world_or_its_types() {
    let mut game = Bare::new();
    let owner = game.spawn(());
    let it = game.spawn((Opaque, OnlyData { owner, size: Some(0.1) }, OnlyDebug(1_u8)));
    let expected = "entity 256v1\n  Opaque\n  OnlyData: {owner: \"0v1\", size: 0.1}\n  OnlyDebug<u8>: OnlyDebug(1)\n";
    assert_eq!(game.inspect(it).unwrap().to_string(), expected);
}
