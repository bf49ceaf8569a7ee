#include "base/html.h"

#include "base/version.h"

#include <math.h>
#include <string.h>

static const char STYLE[] =
    ":root{--ink:#1c2430;--muted:#667085;--rule:#dfe3ea;--accent:#2463c7;"
    "--good:#1f8a5b;--bad:#c8402f}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:#fff;"
    "max-width:72rem;margin:2rem auto;padding:0 1.25rem}\n"
    "h1{font-size:1.6rem;overflow-wrap:anywhere}h2{font-size:1.15rem;margin-top:2.25rem}\n"
    "table{border-collapse:collapse}\n"
    "th,td{padding:.3rem .7rem;border-bottom:1px solid var(--rule);text-align:left}\n"
    "th{font-weight:600}\n"
    "pre{background:#f5f7fa;padding:.75rem 1rem;border-radius:6px;overflow-x:auto}\n"
    "figure{margin:0}svg{max-width:100%;height:auto}\n"
    "footer{margin-top:3rem}footer,.muted,figcaption{color:var(--muted)}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums}.scroll{overflow-x:auto}\n"
    ".cards{display:flex;flex-wrap:wrap;gap:.75rem;margin:1rem 0}\n"
    ".card{border:1px solid var(--rule);border-radius:6px;padding:.6rem 1rem;color:var(--muted)}\n"
    ".card b{display:block;font-size:1.4rem;color:var(--ink)}\n";

void html_add_text(Text *page, const char *text) {
    for (const char *c = text; *c; c++) {
        if (strchr("&<>\"'", *c))
            text_format(page, "&#%d;", *c);
        else
            text_add_char(page, *c);
    }
}

void html_begin(Text *page, const char *title, const char *style) {
    text_add(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
    html_add_text(page, title);
    text_format(page, "</title>\n<style>\n%s%s</style>\n</head>\n<body>\n<h1>", STYLE,
                style ? style : "");
    html_add_text(page, title);
    text_add(page, "</h1>\n");
}

void html_add_card(Text *page, const char *label, const char *format, ...) {
    text_add(page, "<div class=\"card\"><b>");
    va_list arguments;
    va_start(arguments, format);
    text_vformat(page, format, arguments);
    va_end(arguments);
    text_add(page, "</b>");
    html_add_text(page, label);
    text_add(page, "</div>\n");
}

void html_end(Text *page) {
    text_add(page, "<footer>Made by ltlfc " LTLFC_VERSION ".</footer>\n</body>\n</html>\n");
}

double html_tick_step(double range, int ticks) {
    double power = pow(10, floor(log10(range / ticks))), ratio = range / ticks / power;
    return power * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1);
}
