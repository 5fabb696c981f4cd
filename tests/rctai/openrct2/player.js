// Stands in for the plugin's window: takes the first suggestion a few times, finishes the circuit
// and tests the ride, reporting what it was offered on the way.

register(function () {
    var ride, test, toDo = null, nLeft = SETTINGS.nSuggestions;

    function next() {
        var wish = nLeft-- > 0 ? "suggest" : "finish";
        consult(ride, wish, function (options, error) {
            report({ wish: wish, error: error, labels: options.map(function (o) { return o.label; }) });
            if (error) return;
            carryOut(options[0], function (refusal) {
                if (refusal) report({ fault: refusal });
                toDo = wish === "suggest" ? next : function () { test = startTest(ride, report); };
            });
        });
    }

    runHeadless(
        function () {
            ride = build(SETTINGS.jobs[0]).ride;
            toDo = next;
        },
        function (tick) {
            var now = toDo;
            toDo = null;
            if (now) now();
            if (test) test(tick);
        }
    );
});
