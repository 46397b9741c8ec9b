"""`cfs-model diagnose` and `cfs-model cpu-stat`: is a lack of CPU making a service slow?"""
