"""Word, PowerPoint, Excel and Hangul files. Each format's module is imported when one is met."""
