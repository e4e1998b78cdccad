# All that building wardflow needs, for machines where you are not root. See docs/installing.md.
name: wardflow
channels: [conda-forge, nodefaults]
dependencies:
  - gcc>=16
  - cmake>=4.4
  - ninja
  - pkg-config
  - glib
  - yaml
  - jansson
  - openblas
  - liblapacke
  - libblas=*=*openblas
  - arpack=*=nompi*
  - nlopt
  - libdeflate
  - libarchive
  - libzip
  - expat
  - xxhash
  - openssl
  - lua=5.4
  - libgdal-core
  - libsqlite
  - isa-l
  - cairo
  - fontconfig
  - fribidi
  - harfbuzz
  - r-leaflet # only for its copy of Leaflet, which is built into the report
  # Named by the pkg-config files of GLib, Cairo and HarfBuzz.
  - xorg-xorgproto
  - zlib
