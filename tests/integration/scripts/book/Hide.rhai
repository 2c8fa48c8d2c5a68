behavior(#{ intercepts: "Damage", state: #{ blocks: 2 } });

fn intercept_damage(damage) {
    damage.amount -= this.blocks;
    if damage.amount > 0 { damage } else { cancelled() }
}
