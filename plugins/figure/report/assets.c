/* Files that the assembler copies in, each as one text. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ":\n"              \
            ".incbin \"" path "\"\n.byte 0\n.popsection")

EMBED(leaflet_js, LEAFLET_JS);
EMBED(leaflet_css, LEAFLET_CSS);
EMBED(report_css, HERE "/report.css");
EMBED(explorer_js, HERE "/explorer.js");
