// Referees battles on pokemon-showdown's simulator, from whose folder it is run. Each line that it
// reads starts a game or holds both sides' choices; it answers with what each side is then sent.
const {Battle, Teams} = require(process.cwd());
const {extractChannelMessages} = require(process.cwd() + "/dist/sim/battle");
let battle, sent;

require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {seed, choices} = JSON.parse(line);
  let refused = 0;
  if (choices) {
    const wrong = battle.sides.filter((side, i) => choices[i] && !side.choose(choices[i]));
    wrong.forEach(side => side.choose("default"));
    refused = wrong.length;
    battle.commitChoices();
  } else {
    const four = n => [seed >> 16, seed & 65535, n, 7];
    [battle, sent] = [new Battle({formatid: "gen3randombattle", seed: four(0)}), 0];
    for (const n of [1, 2]) {
      const team = Teams.generate("gen3randombattle", {seed: four(n)});
      battle.setPlayer(`p${n}`, {name: `p${n}`, team});
    }
  }
  const lines = extractChannelMessages(battle.log.slice(sent).join("\n"), [1, 2]);
  sent = battle.log.length;
  console.log(JSON.stringify({
    ended: battle.ended, winner: battle.winner, refused,
    sides: battle.sides.map((side, i) => ({lines: lines[i + 1], request: side.activeRequest})),
  }));
});
