// Plays random Generation 3 battles on @pkmn/sim and prints one JSON line for each turn.
// Arguments: the kind of teams (random, any or doubles), the turns wanted, and how many times to
// replay the first step of each (which also thins the turns out to one in seven).
const {Battle, Dex, PRNG} = require("@pkmn/sim");
const {TeamGenerators} = require("@pkmn/randoms");

const [kind, wanted, replays] = [process.argv[2], +process.argv[3], +process.argv[4]];
const dex = Dex.forGen(3);
const dice = new PRNG([1, 2, 3, 4]);
const seed = () => [0, 0, 0, 0].map(() => dice.random(65536));
const real = table => table.all().filter(x => x.num > 0 && x.gen <= 3 && !x.isNonstandard);
const moves = real(dex.moves).filter(m => !/^(Hidden Power |Struggle)/.test(m.name));
const items = real(dex.items).filter(i => !/Ball$|Fossil|Amber|Mail/.test(i.name));

function team() {
  const sets = TeamGenerators.getTeamGenerator("gen3randombattle", seed()).getTeam();
  for (const set of kind === "any" ? sets : []) {
    set.moves = [...new Set([0, 0, 0, 0].map(() => dice.sample(moves).id))];
    set.ability = dice.sample(Object.values(dex.species.get(set.species).abilities)
      .filter(name => dex.abilities.get(name).gen <= 3));
    set.item = dice.sample(items).name;
  }
  return sets;
}

const plain = state => Object.fromEntries(Object.entries(state).flatMap(([key, value]) =>
  key === "source" && value ? [["second", value.position === 1]]
    : key === "moveData" ? [["damage", value.damage]]
      : typeof value === "object" ? [] : [[key, value]]));
const each = (states, f) => Object.fromEntries(Object.entries(states).map(([k, v]) => [k, f(v)]));
const place = p => p.side.team.indexOf(p.set);

function picture(battle) {
  return {
    weather: battle.field.weather, weather_turns: battle.field.weatherState.duration || 0,
    turn: battle.turn,
    sides: battle.sides.map(side => ({
      conditions: each(side.sideConditions, plain),
      slots: side.slotConditions.map(slot => each(slot, plain)),
      team: [...side.pokemon].sort((a, b) => place(a) - place(b)).map(p => ({
        species: p.baseSpecies.name, level: p.level, ability: p.baseAbility, gender: p.gender,
        item: p.itemState.knockedOff ? "" : p.item, used_item: p.lastItem, hp: p.hp,
        stats: p.baseStoredStats, status: p.status, counters: plain(p.statusState),
        hidden_power: [p.hpType, p.hpPower], moves: p.baseMoveSlots.map(m => [m.id, m.pp]),
      })),
      active: side.active.map(p => ({
        index: place(p), boosts: {...p.boosts}, types: p.types, ability: p.ability,
        volatiles: each(p.volatiles, plain), moves: p.moveSlots.map(m => [m.id, m.pp]),
        form: p.transformed && p.species.name, last_move: p.lastMove?.id,
        last_received: p.getLastAttackedBy()?.move, loafing: !!p.truantTurn, age: p.activeTurns,
        passing: !!p.hp && !!p.switchFlag,
      })),
    })),
  };
}

// Returns the simulator's command, and [kind, index, target] for each Pokémon out.
function choose(side) {
  const request = side.activeRequest, foes = side.foe.active;
  const bench = side.pokemon.filter(p => p.hp && !p.isActive);
  const parts = side.active.map((p, i) => {
    const swap = () => {
      const [next] = bench.splice(dice.random(bench.length), 1);
      return [`switch ${next.position + 1}`, ["switch", place(next), 0]];
    };
    const pass = ["pass", ["pass", 0, 0]];
    if (request.wait) return pass;
    if (request.forceSwitch) return request.forceSwitch[i] && bench.length ? swap() : pass;
    if (!p.hp) return pass;
    if (bench.length && !p.trapped && dice.random(8) === 0) return swap();
    const offered = request.active[i].moves;
    const move = dice.sample(offered.filter(m => !m.disabled && !p.getMoveData(m.id)?.disabled));
    const aimed = foes.length === 2 && ["normal", "any"].includes(move.target);
    const target = aimed ? dice.sample(foes.filter(foe => foe.hp)).position : 0;
    const slot = move.id === "struggle" ? 4 : p.moves.indexOf(move.id);
    const at = aimed ? target + 1 : foes.length === 2 && move.target === "adjacentAlly" ? i - 2 : "";
    return [`move ${offered.indexOf(move) + 1} ${at}`, ["move", slot, target]];
  });
  return [request.wait ? "" : parts.map(part => part[0]).join(", "), parts.map(part => part[1])];
}

function step(battle, commands) {
  const start = battle.log.length;
  commands.forEach((command, i) => command && battle.choose(`p${i + 1}`, command));
  return battle.log.slice(start).filter(line => /^\|[a-z-]+\|/.test(line) && !/^\|(split|debug)/.test(line));
}

for (let n = 0, seen = 0; n < wanted;) {
  const formatid = kind === "doubles" ? "gen3doublescustomgame" : "gen3customgame";
  const battle = new Battle({formatid, seed: seed(), p1: {team: team()}, p2: {team: team()}});
  while (!battle.ended && battle.turn < 60 && n < wanted) {
    const turn = {before: picture(battle), steps: [], replays: []};
    const keep = !replays || ++seen % 7 === 0;
    try {
      do {
        const choices = battle.sides.map(choose), commands = choices.map(choice => choice[0]);
        const saved = replays && keep && !turn.steps.length && JSON.stringify(battle);
        for (let i = 0; saved && i < replays; i++) {
          const copy = Battle.fromJSON(saved);
          copy.prng = new PRNG(seed());
          step(copy, commands);
          turn.replays.push(picture(copy));
        }
        const log = step(battle, commands);
        if (!log.length) throw new Error("refused");
        turn.steps.push({actions: choices.map(choice => choice[1]), after: picture(battle), log});
      } while (battle.requestState === "switch");
    } catch (error) {
      if (!/refused|empty array/.test(error.message)) throw error;
      break;  // Imprison hid which moves were open
    }
    if (keep) console.log(JSON.stringify(turn)), n++;
  }
}
