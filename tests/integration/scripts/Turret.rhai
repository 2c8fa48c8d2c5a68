const RELOAD = 0.25;
behavior(#{ posts: "Fire", state: #{ fired: 0 } });

fn update() {
    if seconds_since(this.fired) >= RELOAD {
        this.fired = instant();
        post("Fire");
    }
}
