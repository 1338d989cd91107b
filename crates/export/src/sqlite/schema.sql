-- Tables of Nsight Systems' export, with its names, types and order of columns.
CREATE TABLE NVTX_EVENTS (
    start INTEGER NOT NULL,
    end INTEGER,
    eventType INTEGER NOT NULL,
    rangeId INTEGER,
    category INTEGER,
    color INTEGER,
    text TEXT,
    globalTid INTEGER,
    endGlobalTid INTEGER,
    textId INTEGER,
    domainId INTEGER,
    uint64Value INTEGER,
    int64Value INTEGER,
    doubleValue REAL,
    uint32Value INTEGER,
    int32Value INTEGER,
    floatValue REAL,
    jsonTextId INTEGER,
    jsonText TEXT,
    binaryData TEXT
);
CREATE TABLE StringIds (id INTEGER NOT NULL PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE ThreadNames (nameId INTEGER NOT NULL, priority INTEGER, globalTid INTEGER);
CREATE TABLE PROCESSES (globalPid INTEGER, pid INTEGER, name TEXT);
CREATE TABLE TARGET_INFO_SESSION_START_TIME (
    utcEpochNs INTEGER,
    utcTime TEXT,
    localTime TEXT,
    systemClockNs INTEGER
);
CREATE TABLE ENUM_NSYS_EVENT_TYPE (id INTEGER NOT NULL PRIMARY KEY, name TEXT, label TEXT);
INSERT INTO ENUM_NSYS_EVENT_TYPE
SELECT column1, column2, column2 FROM (VALUES
    (33, 'NvtxCategory'),
    (34, 'NvtxMark'),
    (39, 'NvtxThread'),
    (59, 'NvtxPushPopRange'),
    (60, 'NvtxStartEndRange'),
    (75, 'NvtxDomainCreate')
);

-- What those tables have no place for.
CREATE TABLE NVTXIDE_RANKS (globalPid INTEGER NOT NULL, host TEXT NOT NULL, rank INTEGER);
CREATE TABLE NVTXIDE_CUT_RANGES (eventRowId INTEGER NOT NULL PRIMARY KEY);
CREATE TABLE NVTXIDE_SCOPES (eventRowId INTEGER NOT NULL PRIMARY KEY, scope TEXT NOT NULL);
CREATE TABLE NVTXIDE_COUNTERS (
    start INTEGER NOT NULL,
    name TEXT NOT NULL,
    value,
    globalTid INTEGER NOT NULL,
    domainId INTEGER NOT NULL,
    scope TEXT
);
