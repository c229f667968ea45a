"""The host of a controller: workers that run it and draw its scene.

simulation, jobs, service           the two ends of the worker that records, and its requests
recorder                            the tracer at full detail, which packs each tick
scene_file, painter, scene_service  a scene as data, and the two ends of the worker that draws it
"""
