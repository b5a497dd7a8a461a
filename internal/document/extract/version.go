package extract

// Version goes up whenever a reader gives other text for a file than it did. Search then extracts its kept texts again.
const Version = 3

// MaxSize is the size in bytes of the largest document that is read.
const MaxSize = 100 << 20
