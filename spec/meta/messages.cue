package spec

// Chat copy by language and key. English sets the keys, which become the vocabulary Phrase.
messages: [string]: [string]: string
