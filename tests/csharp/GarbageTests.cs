using System;
using static Talus.Tests.Scenes;

namespace Talus.Tests
{
    internal static class GarbageTests
    {
        public static void AThousandFramesAllocateNothing()
        {
            using var game = new Game();
            for (var frame = 0; frame < 10; frame++) game.Frame(frame);
            var before = GC.GetAllocatedBytesForCurrentThread();
            for (var frame = 0; frame < 1000; frame++) game.Frame(frame);
            Expect.Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
            Expect.True(game.Hits >= 10 && game.Moves >= 1000 && game.Chunks >= 10 && game.Found >= 1000, "the frames were idle");

            // The counter must be able to see even one small object.
            before = GC.GetAllocatedBytesForCurrentThread();
            GC.KeepAlive(new object());
            Expect.True(GC.GetAllocatedBytesForCurrentThread() > before, "the runtime does not count");
        }

        /// <summary>All that a game might do in a frame.</summary>
        private sealed class Game : IDisposable
        {
            private readonly World world = World.Create();
            private readonly Shape pebble = Shape.CreateSphere(0.1f);
            private readonly Asset cube = Cube();
            private readonly Rig rig;
            private readonly RigBonePose[] rest;
            private readonly Body ball, lift;
            private readonly Character walker;
            private readonly Destructible block;
            private BodyId[] bodies;
            private byte[] snapshot = new byte[1 << 20];

            public Game()
            {
                world.AddFloor();
                ball = world.AddBall(10, 1);
                world.AddBall(1, 20).SetGravitySource(new Spring());
                var movable = BodyDef.Defaults();
                movable.Mobility = Mobility.Movable;
                lift = world.CreateBody(movable, Pose.Identity);
                lift.SetGroundProvider(new LevelGround());
                rig = Pendulum(lift, out rest);
                walker = world.CreateCharacter(Pose.At(20, 0, 0));
                block = world.Add(cube, Pose.At(-10, 1, 0));
                world.Events.Hit += (in Event _) => Hits++;
                world.Events.Moved += batch => Moves += batch.Length;
                world.Events.ChunksChanged += batch => Chunks += batch.Length;
            }

            public int Hits { get; private set; }

            public int Moves { get; private set; }

            public int Chunks { get; private set; }

            public int Found { get; private set; }

            public void Frame(int number)
            {
                if (number % 60 == 0)
                {
                    ball.ApplyImpulse(Vec3.Up * 3);
                    block.Reset();
                    world.Snapshot(ref snapshot);
                }
                var def = BodyDef.Defaults();
                def.Shape = pebble;
                var spark = world.CreateBody(def, Pose.At(0, 50, 0));
                world.SetBodyTargets(stackalloc[] { lift.Id }, stackalloc[] { Pose.At(0, number * 0.01, 0) });
                var input = CharacterInput.Defaults();
                input.Dt = Step;
                input.Velocity = new Vec3(1, 0, 0);
                walker.Move(input);

                world.Advance(Step);
                world.Events.Raise();

                var frame = RigFrame.Defaults();
                frame.Rig = rig;
                world.ReportGround();
                world.UpdateRig(stackalloc[] { frame }, rest, stackalloc RigBonePose[2], Step);

                var down = new Ray(ball.GetState().Pose.Position, -Vec3.Up);
                if (world.Trace(down, out _, QueryFilter.Defaults(), stackalloc[] { new Ignore(ball) })) Found++;
                world.QueryRayBatch(stackalloc[] { down, down }, stackalloc Hit[2]);
                world.GetBodies(ref bodies);
                if (spark.Exists) spark.Destroy();
            }

            public void Dispose()
            {
                world.Dispose();
                pebble.Dispose();
                cube.Dispose();
                rig.Dispose();
            }
        }
    }
}
