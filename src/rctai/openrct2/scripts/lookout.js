// A plugin of its own. A game that refuses its park idles at the title, where only this kind runs.

registerPlugin({
    name: "rctai lookout",
    version: "1",
    authors: "classic-game-ai",
    type: "intransient",
    licence: "Same as classic-game-ai",
    targetApiVersion: 105,
    main: function () {
        if (context.mode === "title") console.log('@rctai {"park_refused": true}');
    }
});
