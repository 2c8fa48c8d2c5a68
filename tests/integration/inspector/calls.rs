use super::*;
use ecs_core::lifecycle::*;

fn found(client: &Client, page: Value) -> Vec<String> {
    let answer = std::iter::repeat_with(|| client.ok("entities", page.clone()))
        .find(|it| it["complete"] == true);
    let row = |row: &Value| {
        format!(
            "{}{}",
            ">".repeat(row["depth"].as_u64().unwrap() as usize),
            row["entity"].as_str().unwrap()
        )
    };
    answer.unwrap()["rows"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn entities_are_searched_paged_and_shown_as_a_tree() {
    let mut game = game();
    let chief = game.spawn_definition("goblin", Health { now: 9, id: 1 }).unwrap();
    let torch = game.spawn_child(chief, Position(7.5, 0.0)).unwrap();
    game.set_enabled(torch, false).unwrap();
    on_world(&mut game, |client| {
        for (query, expected) in [
            ("", &["0v1", "1v1", "256v1"][..]),
            ("GOB", &["0v1", "1v1"]),
            ("def:gob", &[]),
            ("-Health", &["256v1"]),
            ("Mortal Health.now>5", &["1v1"]),
            ("health.id=18446744073709551615", &["0v1"]),
            ("Position.0>=7.5", &["256v1"]),
            ("Health~9,", &["1v1"]),
            ("is:off", &["256v1"]),
            ("1v", &["1v1"]),
        ] {
            assert_eq!(found(client, json!({ "query": query })), expected, "{query}");
        }
        assert_eq!(found(client, json!({ "offset": 1, "limit": 1 })), ["1v1"]);
        assert_eq!(found(client, json!({ "open": [] })), ["0v1", "1v1"]);
        assert_eq!(found(client, json!({ "open": ["1v1"] })), ["0v1", "1v1", ">256v1"]);
        client.refused(
            "entities",
            json!({ "query": "Helth.now<1" }),
            422,
            "no entity can have a `Helth`",
        );
        client.refused("entities", json!({ "limit": 5000 }), 422, "up to 1000 rows");
        let chief = client.ok("entity", json!({ "entity": "1v1" }));
        assert_eq!(
            (&chief["definition"], &chief["children"][0]["entity"]),
            (&json!("goblin"), &json!("256v1"))
        );
    });
}

#[test]
fn a_large_world_is_searched_in_slices_and_its_map_is_thinned() {
    let mut game = Game::new();
    game.spawn_batch((0..20_000).map(|at| Position((at % 200) as f32, (at / 200) as f32)));
    on_world(&mut game, |client| {
        let page = json!({ "query": "Position.0=199 Position.1>97" });
        assert_eq!(client.ok("entities", page.clone())["complete"], false);
        assert_eq!(found(client, page), ["19799v1", "19999v1"]);
        let all = client.ok("map", json!({ "attribute": "Position" }));
        assert_eq!(
            (&all["total"], all["points"].as_array().unwrap().len()),
            (&json!(20_000), 4000)
        );
        let corner =
            json!({ "attribute": "Position", "within": [0, 0, 1, 0], "selected": "205v1" });
        let corner = client.ok("map", corner);
        assert_eq!(corner["points"], json!([["0v1", 0.0, 0.0, null], ["1v1", 1.0, 0.0, null]]));
        assert_eq!(corner["selected"], json!([5.0, 1.0]));
        client.refused("map", json!({ "attribute": "Health" }), 422, "no spatial Attribute");
    });
}

#[test]
fn edits_go_through_guards_and_leave_the_rest_alone() {
    let mut game = game();
    on_world(&mut game, |client| {
        let now =
            |value| json!({ "entity": "0v1", "name": "Health", "path": ["now"], "value": value });
        client.refused(
            "set",
            now(json!("lots")),
            422,
            "`now`: invalid type: string \"lots\", expected u32",
        );
        assert_eq!(client.ok("set", now(json!(99))), json!({ "value": 10 }));
        let wrong = json!({ "entity": "0v1", "name": "Health", "path": ["max"], "value": 1 });
        client.refused("set", wrong, 422, "`Health` has no field `max`");
        client.ok("set", json!({ "name": "Motto", "value": "<b>né</b>" }));
        assert_eq!(client.ok("resources", json!({}))["parts"][0]["value"]["data"], "<b>né</b>");
        let health = &client.ok("entity", json!({ "entity": "0v1" }))["parts"][1]["value"]["data"];
        assert_eq!(*health, json!({ "now": 10, "id": "18446744073709551615" }));

        client.ok("send", json!({ "entity": "0v1", "name": "Hit", "value": 3 }));
        for _ in 0..2 {
            client.ok(
                "spawn",
                json!({ "definition": "goblin", "overrides": { "Position": [4, 4] } }),
            );
        }
        client.ok("switch", json!({ "entity": "1v1", "enabled": false }));
        client.ok("despawn", json!({ "entity": "2v1" }));
        client.refused("despawn", json!({ "entity": "2v1" }), 422, "not alive");
        client.refused("control", json!({ "seek": 0 }), 422, "no timeline");
        client.ok("send", json!({ "entity": "1v1", "name": "Hit", "value": 3 }));
        client.ok("diagnostics", json!({}));
        client.play(2);
        let diagnostics = client.ok("diagnostics", json!({}));
        assert_eq!(diagnostics["dropped"][0]["reason"], "the entity was switched off");
        assert!(
            diagnostics["runs"] == 2 && diagnostics["steps"][1]["events"] == 1,
            "{diagnostics}"
        );
    });
    let all: Vec<_> =
        game.query_all::<(&Position, &Health)>().map(|it| (it.0.0, it.1.now, it.1.id)).collect();
    assert_eq!(all, [(2.0, 7, u64::MAX), (4.0, 5, 0)]);
}

#[test]
fn the_past_is_scrubbed_plotted_and_explained() {
    on_timeline(|client| {
        let at =
            |status: Value| (status["step"].as_u64().unwrap(), status["steps"].as_u64().unwrap());
        client.play(3);
        client.ok("send", json!({ "entity": "0v1", "name": "Hit", "value": 5 }));
        client.play(2);
        assert_eq!(client.ok("dead", json!({ "query": "goblin" }))["rows"][0]["seen"], 3);
        let why = client.ok("why_despawned", json!({ "entity": "0v1" }));
        assert_eq!((&why["step"], &why["by"]["name"]), (&json!(4), &json!("Mortal")));
        assert_eq!(
            (&why["chain"][1]["what"], &why["chain"][1]["by"]["kind"]),
            (&json!("Hit"), &json!("Host"))
        );
        let x = json!({ "entity": "0v1", "name": "Position", "path": ["0"] });
        assert_eq!(client.ok("why", x.clone())["after"]["data"], 3.0);
        assert_eq!(client.ok("plot", x)["values"], json!([1.0, 2.0, 3.0, null, null]));

        assert_eq!(at(client.ok("control", json!({ "seek": 1 }))), (1, 5));
        client.refused("control", json!({ "seek": 6 }), 422, "there is no step 6");
        client.refused("why_despawned", json!({ "entity": "0v1" }), 422, "is alive");
        client.refused("set", json!({ "name": "Motto", "value": 1 }), 422, "expected a string");
        client.ok("control", json!({ "paused": false }));
        while client.ok("status", json!({}))["paused"] == false {}
        assert_eq!(at(client.ok("status", json!({}))), (5, 5));
        assert_eq!(at(client.ok("control", json!({ "seek": 2, "drop_future": true }))), (2, 2));
    });
}

#[test]
fn the_speed_sets_how_many_ticks_are_due() {
    let (mut inspector, mut game) = (Inspector::on_port(0).unwrap(), game());
    let client = Client::of(&inspector);
    for (control, due) in [
        (json!({}), 8),
        (json!({ "speed": 0.25 }), 2),
        (json!({ "speed": 3 }), 24),
        (json!({ "paused": true }), 0),
    ] {
        thread::scope(|scope| {
            let call = scope.spawn(|| client.ok("control", control));
            while !call.is_finished() {
                inspector.poll(&mut game);
            }
        });
        assert_eq!((0..8).map(|_| inspector.poll(&mut game)).sum::<u32>(), due);
    }
}
