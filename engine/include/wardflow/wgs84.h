/* Longitude and latitude, as GPS and GeoJSON have them. */
#pragma once

enum { WF_WGS84 = 4326 }; /* the EPSG code */

#define WF_WGS84_WKT                                                                               \
    "GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,298.257223563]],"            \
    "PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433],AUTHORITY[\"EPSG\",\"4326\"]]"
