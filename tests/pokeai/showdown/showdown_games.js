// Plays seeded games of random choices on pokemon-showdown, from whose folder it is run.
// For each of p1's decisions it prints what p1 is sent, and the truth that p1 is not.
const {Battle, Dex, PRNG, Teams} = require(process.cwd());
const {extractChannelMessages} = require(process.cwd() + "/dist/sim/battle");
const [kind, games] = process.argv.slice(2);
const dex = Dex.forGen(3);
const real = table => table.all().filter(each => each.gen <= 3 && each.num > 0 && !each.isNonstandard);
const [species, moves, items] = [dex.species, dex.moves, dex.items].map(real);

function anyTeam(rng) {
  return Array.from({length: 3}, (_, i) => {
    const kind = rng.sample(species.filter(each => !each.battleOnly));
    return {
      name: ["[from] x", "a: b", "p2a"][i], species: kind.name, level: rng.random(60, 101),
      ability: kind.abilities[0], item: rng.sample(items).name,
      moves: [...new Set([0, 1, 2, 3].map(() => rng.sample(moves).id))].filter(id => id != "struggle"),
    };
  });
}

const RARE = ["disable", "futuresight", "stockpile", "swallow", "mimic", "thrash", "uproar", "rollout"];
const rareTeam = rng => ["Blissey", "Snorlax", "Shuckle"].map(species => ({
  species, ability: dex.species.get(species).abilities[0],
  moves: [...new Set([0, 1, 2, 3].map(() => rng.sample(RARE)))],
}));

function truth(side) {
  const out = side.active[0], future = side.slotConditions[0].futuremove;
  return {
    species: out.set.species, moves: out.set.moves, ability: out.set.ability, item: out.item,
    health: out.hp / out.maxhp, status: out.status, sleep: out.statusState.time,
    toxic: out.statusState.stage, stages: out.boosts, loafing: out.truantTurn,
    pp: out.baseMoveSlots.map(slot => slot.pp), left: side.pokemonLeft,
    volatiles: Object.keys(out.volatiles), perish: out.volatiles.perishsong?.duration ?? 0,
    spikes: side.sideConditions.spikes?.layers ?? 0, wish: "wish" in side.slotConditions[0],
    reflect: side.sideConditions.reflect?.duration ?? 0,
    rare: {
      disable: "disable" in out.volatiles, stockpile: out.volatiles.stockpile?.layers ?? 0,
      locked: !!out.getLockedMove(), mimicked: out.moveSlots.some(slot => slot.virtual),
      foreseen: future ? future.endingTurn + 2 - side.battle.turn : 0,
    },
  };
}

for (let game = 0; game < games; game++) {
  const seed = [game, 1, 2, 3], rng = new PRNG(seed);
  const battle = new Battle({formatid: kind == "random" ? "gen3randombattle" : "gen3customgame", seed});
  ["p1", "p2"].forEach((role, i) => battle.setPlayer(role, {
    team: kind == "any" ? anyTeam(rng) : kind == "rare" ? rareTeam(rng)
      : Teams.generate("gen3randombattle", {seed: [game, i, 5, 6]}),
  }));
  for (let sent = 0; !battle.ended && battle.turn < 60;) {
    if (!battle.p1.activeRequest.wait) {
      console.log(JSON.stringify({
        game, request: battle.p1.activeRequest, sides: battle.sides.map(truth),
        lines: extractChannelMessages(battle.log.slice(sent).join("\n"), [1])[1],
        weather: battle.field.weather, weather_turns: battle.field.weatherState.duration ?? 0,
      }));
      sent = battle.log.length;
    }
    for (const side of battle.sides.filter(side => !side.activeRequest.wait)) {
      const choice = rng.random(5) ? `move ${rng.random(1, 5)}` : `switch ${rng.random(2, 7)}`;
      if (!side.choose(choice)) side.choose("default");
    }
    battle.commitChoices();
  }
}
