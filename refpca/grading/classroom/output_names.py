"""What is in a class's output folder."""

INDEX = "index.html"
PAGES = "feedback"
FEEDBACK_ZIP = "feedback.zip"
GRADES = "grades.csv"
GRADEBOOK = "gradebook.csv"
REPORT = "report.json"
OVERRIDES = "overrides.csv"
STORE = ".refpca"
HISTORY = ".refpca-history"
ALL = (INDEX, PAGES, FEEDBACK_ZIP, GRADES, GRADEBOOK, REPORT, OVERRIDES)
