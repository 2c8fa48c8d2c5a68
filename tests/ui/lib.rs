//! Empty. trybuild passes features on to `ecs-core` only through a package that has a library.
