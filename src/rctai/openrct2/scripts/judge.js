// Builds and tests every job at once, and reports on each as it ends.

register(function () {
    /** @type {((tick: number) => void)[]} */
    var tests = [];

    /**
     * @param {Job} job
     * @param {number} number
     */
    function begin(job, number) {
        var built = build(job), refusal = built.refusal;
        if (refusal) {
            report({
                job: number, outcome: "not_placed", reason: refusal.reason, refused_piece: refusal.at
            });
            return;
        }
        tests.push(startTest(built.ride, function (verdict) {
            verdict.job = number;
            verdict.cost = built.cost / 10;
            report(verdict);
        }, job.isShuttle));
    }

    runHeadless(
        function () { SETTINGS.jobs.forEach(begin); },
        function (tick) {
            if (tick % GLANCE === 0) tests.forEach(function (test) { test(tick); });
        }
    );
});
