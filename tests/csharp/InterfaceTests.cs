using System;
using static Talus.Tests.Scenes;

namespace Talus.Tests
{
    internal static class InterfaceTests
    {
        // x = cos t, so after π seconds it is on the other side.
        public static void AGravitySourceIsAskedBeforeEveryKindOfStep()
        {
            Action<World>[] steps =
            {
                world => world.Step(Step),
                world => world.Advance(Step),
                world =>
                {
                    world.StepBegin(Step);
                    world.StepEnd();
                },
            };
            foreach (var step in steps)
            {
                using var world = World.Create();
                var ball = world.AddBall(1, 0);
                ball.SetGravitySource(new Spring());
                for (var time = 0.0; time < Math.PI; time += Step) step(world);
                Expect.Near(-1, ball.GetState().Pose.Position.X, 0.02);
                Expect.Near(0, ball.GetState().Pose.Position.Y);
            }
        }

        public static void AGravitySourceEndsWithNullOrWithItsBody()
        {
            using var world = World.Create();
            Body freed = world.AddBall(0, 0), doomed = world.AddBall(5, 0);
            freed.SetGravitySource(new Spring());
            doomed.SetGravitySource(new Spring());
            world.Run(1);
            freed.SetGravitySource(null);
            doomed.Destroy();
            world.Run(60);
            Expect.Near(-9.8, freed.GetState().LinearVelocity.Y, 0.01);
            Expect.Refused(Status.StaleHandle, () => doomed.SetGravitySource(new Spring()));
        }

        public static void AGroundProviderHoldsUpABone()
        {
            using var world = World.Create();
            var owner = world.CreateBody(BodyDef.Defaults(), Pose.Identity);
            var ground = new LevelGround { Height = 0.9 };
            using var rig = Pendulum(owner, out var rest);
            var bones = rig.GetBones();
            bones[1].Stiffness = 0;
            bones[1].Radius = 0.05f;
            rig.SetParts(bones, default, default);
            RigFrame[] frame = { RigFrame.Defaults() };
            frame[0].Rig = rig;

            owner.SetGroundProvider(ground);
            Expect.Near(0.95, Settle(), 0.01);
            owner.SetGroundProvider(null);
            Expect.Near(0.5, Settle(), 0.05);

            owner.SetGroundProvider(ground);
            owner.Destroy();
            world.ReportGround();
            Expect.Equal(600, ground.TimesAsked);

            float Settle()
            {
                var shown = new RigBonePose[2];
                for (var i = 0; i < 600; i++)
                {
                    world.ReportGround();
                    world.UpdateRig(frame, rest, shown, Step);
                }
                return shown[1].Position.Y;
            }
        }

        public static void TracesCanGoToARewoundWorld()
        {
            using World world = World.Create(), past = World.Create();
            world.AddBall(0, 0, userData: 7);
            var snapshot = world.Snapshot();
            world.Run(60);
            var shot = new Ray(new Position(-5, 0, 0), new Vec3(1, 0, 0));
            var probe = Probe.Defaults();
            probe.Pose = Pose.At(-5, 0, 0);
            probe.Direction = shot.Direction;
            probe.Radius = 0.25f;
            Expect.True(!world.Trace(shot, out _) && !world.Trace(probe, out _));

            past.Restore(snapshot);
            world.Queries = past;
            Expect.True(world.Trace(shot, out var hit) && hit.UserData == 7);
            Expect.True(world.Trace(probe, out hit));
            Expect.Near(4.25, hit.Distance, 0.002);

            world.Queries = null;
            Expect.True(!world.Trace(shot, out _));
        }
    }
}
