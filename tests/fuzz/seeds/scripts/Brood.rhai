behavior(#{ writes: ["Position", "Venom"], reads: "Health", peeks: "Position", on: "Hit", posts: "Hit", state: #{ stirred: 0 } });
fn update(dt) { this.position[0] += dt; }
fn on_hit(hit) {
    this.stirred += 6 / hit.amount;
    this.venom.doses -= 1;
    for turn in 0..this.stirred { this.venom.label += `${turn}`; }
    if this.health.now > 3 { post_after(1.0, "Hit", #{ amount: 1 }); }
}
