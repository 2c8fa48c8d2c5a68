use super::*;

#[test]
fn only_the_token_from_this_computer_and_its_own_page_gets_in() {
    let mut game = game();
    on_world(&mut game, |client| {
        let Client { address, token } = client;
        let other = Client::of(&Inspector::on_port(0).unwrap()).token;
        assert!(address.starts_with("127.0.0.1:") && token.len() == 32 && other != *token);
        let (own, body) = (format!("Host: {address}\r\n"), r#"{"entity":"0v1"}"#);
        let (with_token, from) =
            (format!("?token={token}"), |origin| format!("{own}Origin: {origin}\r\n"));
        for (query, headers, expected) in [
            ("", own.clone(), 401),
            ("?token=", own.clone(), 401),
            (&with_token[..38], own.clone(), 401),
            (&format!("?token={other}"), own.clone(), 401),
            (&with_token, String::new(), 403),
            (&with_token, "Host: game.example\r\n".to_owned(), 403),
            (&with_token, "Host: 127.0.0.1.game.example\r\n".to_owned(), 403),
            (&with_token, "Host: game.example@localhost\r\n".to_owned(), 403),
            (&with_token, format!("{own}Host: game.example\r\n"), 403),
            (&with_token, from("http://game.example"), 403),
            (&with_token, from("http://127.0.0.1:1"), 403),
            (&with_token, from("null"), 403),
        ] {
            for start in ["GET /", "GET /api/token", "OPTIONS /api/despawn", "POST /api/despawn"] {
                let request =
                    format!("{start}{query} HTTP/1.1\r\n{headers}Content-Length: 16\r\n\r\n{body}");
                let (status, head, answer) = client.raw(&request);
                assert_eq!(status, expected, "{request}");
                assert!(!head.contains("access-control") && !answer.contains(token));
            }
        }
        let get = |path, headers: &str| {
            client.raw(&format!("GET {path}{with_token} HTTP/1.1\r\n{headers}\r\n"))
        };
        let (status, head, page) = get("/", "Host: localhost:8\r\nOrigin: http://localhost:8\r\n");
        assert!(
            status == 200
                && head.contains("default-src 'none'")
                && !head.contains("access-control")
        );
        assert!(page.starts_with("<!doctype html>") && page.len() > 100_000);
        assert_eq!([get("/api/status", &own).0, get("/Cargo.toml", &own).0], [200, 404]);
        assert_eq!(client.raw(&client.request("despawn", body).replacen("POST", "GET", 1)).0, 405);
    });
    assert_eq!(game.len(), 1);
}

#[test]
fn what_is_malformed_or_too_large_is_refused() {
    on_world(&mut game(), |client| {
        client.refused("reboot", json!({}), 404, "unknown call `reboot`");
        client.refused("entity", json!({}), 400, "missing field `entity`");
        client.refused("entity", json!({ "entity": "0v0" }), 400, "expected an entity");
        client.refused("status", json!({ "verbose": true }), 400, "unknown field `verbose`");
        client.refused("control", json!({ "speed": 1e9 }), 422, "the speed");
        for body in ["{", &"[".repeat(100_000), "\u{0}"] {
            assert_eq!(client.raw(&client.request("set", body)).0, 400);
        }
        let announced = client.request("set", "").replace("Length: 0", "Length: 99999999999");
        assert_eq!(client.raw(&announced).0, 413);
        let chunked =
            client.request("set", "").replace("Content-Length: 0", "Transfer-Encoding: chunked");
        assert_eq!(client.raw(&format!("{chunked}100001\r\n{}", " ".repeat(0x10_0001))).0, 413);
        assert_eq!(client.raw(&client.request(&"x".repeat(40_000), "")).0, 431);
        assert_eq!(client.raw("nonsense\r\n\r\n").0, 400);
        assert_eq!(client.ok("status", json!({}))["entities"], 1);
    });
}

#[test]
fn silent_clients_are_limited_and_then_dropped_while_the_game_plays_on() {
    let (mut inspector, mut game) = (Inspector::on_port(0).unwrap(), game());
    let client = Client::of(&inspector);
    let request = client.request("despawn", r#"{"entity":"0v1"}"#);
    let silent: Vec<_> = (0..64)
        .map(|at| {
            let mut stream = TcpStream::connect(&client.address).unwrap();
            stream.write_all(&request.as_bytes()[..[0, 20, request.len() - 1][at % 3]]).unwrap();
            stream
        })
        .collect();
    assert_eq!(client.raw(&request).0, 0);
    assert_eq!((0..100).map(|_| inspector.poll(&mut game)).sum::<u32>(), 100);
    silent.into_iter().for_each(|mut stream| _ = stream.read_to_end(&mut Vec::new()));
    assert_eq!(client.ok("token", json!({}))["token"], client.token);
    assert_eq!((inspector.poll(&mut game), game.len()), (1, 1));
}

#[test]
fn a_call_that_the_game_has_not_taken_up_in_time_never_happens() {
    let (mut inspector, mut game) = (Inspector::on_port(0).unwrap(), game());
    let client = Client::of(&inspector);
    client.refused("despawn", json!({ "entity": "0v1" }), 503, "not polling");
    assert_eq!((inspector.poll(&mut game), game.len()), (1, 1));
}
