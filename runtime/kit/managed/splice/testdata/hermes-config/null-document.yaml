# nothing
null
