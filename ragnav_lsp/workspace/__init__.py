"""One folder's state between questions: its files, its store and its caches.

`Repository` brings that state up to date and hands each question a `View`. The gateway decides
whether the view finds candidate files in the stored graph or by a live scan. The two differ in
nothing else, which is why their answers agree.
"""
