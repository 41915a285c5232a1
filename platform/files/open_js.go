package files

const openNonblocking = 0 // a page has no pipes
