// What the two windows share: a message over a list to click in, and buttons.

/**
 * @param {number} width of the window
 * @param {string} message
 * @param {(row: number) => void} onClick
 * @returns {WidgetDesc[]}
 */
function listWidgets(width, message, onClick) {
    var inner = width - 10;
    return [
        { type: "label", name: "message", x: 5, y: 20, width: inner, height: 12, text: message },
        {
            type: "listview", name: "options", x: 5, y: 35, width: inner, height: 70,
            scrollbars: "vertical", onClick: onClick
        }
    ];
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {() => void} onClick
 * @returns {WidgetDesc}
 */
function button(text, x, y, onClick) {
    return { type: "button", text: text, x: x, y: y, width: 200, height: 14, onClick: onClick };
}

/**
 * @param {string} name of a window, which may have been closed
 * @param {{label: string}[]} items
 * @param {string} message
 */
function showIn(name, items, message) {
    var window = ui.getWindow(name);
    if (!window) return;
    var label = /** @type {LabelWidget} */ (window.findWidget("message"));
    label.text = label.tooltip = message;
    /** @type {ListViewWidget} */ (window.findWidget("options")).items = items.map(
        function (item) { return item.label; }
    );
}
