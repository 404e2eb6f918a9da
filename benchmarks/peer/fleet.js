// The game of ../fleet.py in boardgame.io. Each task prints a list of times, in seconds a piece.
//
//   node fleet.js play
//   node fleet.js rebuild MOVE ...
//   node fleet.js store FOLDER MOVES undo|no-undo

process.env.NODE_ENV = "production";

const { Client } = require("boardgame.io/client");
const { CreateGameReducer, InitializeGame, createMatch } = require("boardgame.io/internal");
const { Master } = require("boardgame.io/master");
const { FlatFile } = require("boardgame.io/server");

const SHIPS = 40;

const fleet = (undo) => ({
  name: "fleet",
  disableUndo: !undo,
  setup: () => ({
    ships: Array.from({ length: SHIPS }, (_, n) => ({ name: `Ship ${n}`, damage: 0 })),
    moves: 0,
  }),
  moves: {
    fire: ({ G, random }, target) => {
      const [first, second] = random.D6(2);
      G.ships[target].damage += first + second;
      G.moves += 1;
    },
  },
});

const fire = (n) => ({
  type: "MAKE_MOVE",
  payload: { type: "fire", args: [n % SHIPS], playerID: "0" },
});

async function timed(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

function expectMoves(state, moves) {
  if (state.G.moves !== moves) throw new Error(`${state.G.moves} moves were made, not ${moves}`);
}

function played(game, state, moves) {
  const reducer = CreateGameReducer({ game });
  const log = [];
  for (let n = 0; n < moves; n++) {
    state = reducer(state, fire(n));
    log.push(...state.deltalog);
  }
  return { state, log };
}

// A client slows as its log grows, so it is given many short games.
async function play() {
  const times = [];
  for (const moves of Array(20).fill([100, 300, 1000]).flat()) {
    const client = Client({ game: fleet(false), numPlayers: 1, debug: false });
    client.start();
    const all = await timed(() => {
      for (let n = 0; n < moves; n++) client.moves.fire(n % SHIPS);
    });
    expectMoves(client.getState(), moves);
    client.stop();
    times.push(all / moves);
  }
  return times;
}

// As its debug panel goes back: the log's actions are reduced again from the first state.
async function rebuild(...moves) {
  const game = fleet(false);
  const first = InitializeGame({ game, numPlayers: 1 });
  const { log } = played(game, first, Math.max(...moves));
  const reducer = CreateGameReducer({ game });
  const times = [];
  for (const move of moves.map(Number)) {
    const replay = () => log.slice(0, move).reduce((state, e) => reducer(state, e.action), first);
    times.push(await timed(() => expectMoves(replay(), move)));
  }
  return times;
}

async function store(dir, moves, undo) {
  const game = fleet(undo === "undo");
  const files = new FlatFile({ dir });
  await files.connect();
  const match = createMatch({ game, numPlayers: 1, unlisted: true });
  await files.createMatch("match", match);
  const { state, log } = played(game, match.initialState, Number(moves));
  await files.setState("match", state, log);
  const master = new Master(game, files, { send() {}, sendAll() {} });
  const times = [];
  for (let n = 0; n < 15; n++) {
    times.push(await timed(() => master.onUpdate(fire(n), state._stateID + n, "match", "0")));
  }
  expectMoves((await files.fetch("match", { state: true })).state, Number(moves) + times.length);
  return times;
}

const [task, ...given] = process.argv.slice(2);
({ play, rebuild, store })[task](...given).then((times) => {
  console.log(JSON.stringify(times));
  process.exit();
});
