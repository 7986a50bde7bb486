using System;
using System.IO;
using System.Linq;
using static Talus.Tests.Scenes;

namespace Talus.Tests
{
    /// <summary>One test for each way in which the generator passes a parameter.</summary>
    internal static class CallTests
    {
        private static readonly Ray AlongX = new(new Position(-5, 0, 0), new Vec3(1, 0, 0));

        public static void ValuesAndStructsPassBothWays()
        {
            using var world = World.Create();
            var ball = world.AddBall(1e4, 3, userData: ulong.MaxValue);
            var def = ball.GetDef();
            Expect.True(def.Simulate && !def.Ccd && def.UserData == ulong.MaxValue);
            def.MassMode = MassMode.Override;
            def.Mass = 4;
            ball.SetDef(def);
            ball.ApplyImpulse(new Vec3(4, 8, 12));
            var state = ball.GetState();
            Expect.Near(0, (state.LinearVelocity - new Vec3(1, 2, 3)).Length);
            Expect.Near(1e4, state.Pose.Position.X);

            var other = world.AddBall(0, 0);
            Expect.True(!ball.GetIgnored(other));
            ball.SetIgnored(other, true);
            Expect.True(ball.GetIgnored(other));
        }

        public static void AnOptionalStructIsPassedOnlyIfGiven()
        {
            var def = WorldDef.Defaults();
            def.Gravity = new Vec3(0, -1.6f, 0);
            using World earth = World.Create(), moon = World.Create(def);
            Expect.Near(-9.8, earth.GravityAt(default, default).Y);
            Expect.Near(-1.6, moon.GravityAt(default, default).Y);
        }

        public static void AFailureCarriesItsStatusAndCause()
        {
            using World world = World.Create(), other = World.Create();
            var ball = world.AddBall(0, 0);
            Expect.Refused(Status.InvalidArgument, () => Shape.CreateSphere(-1), "radius");
            Expect.Refused(Status.InvalidArgument, () => world.CreateBody(default, Pose.Identity), "size is 0");
            Expect.Refused(Status.ForeignHandle, () => other.Get(ball.Id).Wake(), "talus_body_wake");
            Expect.Refused(Status.StaleHandle, () => default(Body).Wake(), "world");
            ball.Destroy();
            Expect.Refused(Status.StaleHandle, ball.Wake);
        }

        public static void TextIsUtf8OfAnyLength()
        {
            using var world = World.Create();
            // A name is first tried in 64 bytes, with its final zero.
            foreach (var name in new[] { "Tür 門 🚪", new string('a', 63), new string('b', 64) })
            {
                using var rig = Pendulum(default, out _);
                rig.SetBoneName(1, name);
                Expect.Equal(name, rig.GetBoneName(1));
                Expect.Equal("", rig.GetBoneName(0));
            }
            Expect.Refused(Status.NotFound, () => world.FindPreset("Tür"), "Tür");
            Expect.Refused(Status.InvalidArgument, () => world.FindPreset(null), "name is null");
            Expect.Throws<ArgumentException>(() => world.FindPreset("Pawn\0s"), "zero character");
        }

        public static void TryFindSaysWhetherItFound()
        {
            using var world = World.Create();
            Expect.True(world.TryFindPreset("pawn", out var pawn));
            Expect.Equal("Pawn", pawn.GetName());
            Expect.True(!world.TryFindPreset("Dragon", out var none) && none.Id.IsNull);
            Expect.True(world.TryFindChannel("Camera", out var channel) && channel == Channel.Camera);
            Expect.True(!world.TryFindBody(12345, out _));
        }

        public static void AListComesInASpanInAGrowingArrayOrInANewOne()
        {
            using var world = World.Create();
            Expect.Equal(0, world.GetBodies().Length);
            var made = Enumerable.Range(0, 3).Select(x => world.AddBall(x, 0).Id).ToArray();
            Expect.Same(made, world.GetBodies());

            var roomy = new BodyId[5];
            Expect.Equal(3, world.GetBodies(roomy));
            Expect.Same(made, roomy.Take(3));
            Expect.Refused(Status.BufferTooSmall, () => world.GetBodies(new BodyId[2]), "3 are needed");

            BodyId[] growing = null;
            Expect.Same(made, world.GetBodies(ref growing).ToArray());
            var grown = growing;
            world.Get(made[0]).Destroy();
            Expect.Equal(2, world.GetBodies(ref growing).Length);
            Expect.True(grown == growing);
        }

        public static void TwoListsComeFromOneCall()
        {
            using var cube = Cube();
            cube.GetMesh(Constants.NoIndex, out var vertices, out var triangles);
            var volume = triangles.Sum(triangle =>
                Vec3.Dot(vertices[triangle.A].Position, Vec3.Cross(vertices[triangle.B].Position, vertices[triangle.C].Position)) / 6);
            Expect.Near(8, volume, 0.01);
            cube.GetMesh(Constants.NoIndex, vertices, triangles, out var vertexCount, out var triangleCount);
            Expect.Equal((vertices.Length, triangles.Length), (vertexCount, triangleCount));
        }

        public static void BytesAndPathsPassBothWays()
        {
            using var world = World.Create();
            var ball = world.AddBall(0, 10);
            var snapshot = world.Snapshot();
            world.Run(10);
            world.Restore(snapshot);
            Expect.Near(10, ball.GetState().Pose.Position.Y);

            var path = Path.Combine(Path.GetTempPath(), $"Tür {Guid.NewGuid()}.glb");
            world.SaveLevel(path);
            var file = File.ReadAllBytes(path);
            File.Delete(path);
            using var copy = World.Create();
            var loaded = copy.Get(copy.LoadLevelBytes(file).GetBodies().Single().Body);
            Expect.Near(10, loaded.GetState().Pose.Position.Y);
        }

        public static void ArraysThatShareACountMustAgree()
        {
            using var world = World.Create();
            BodyDef[] def = { BodyDef.Defaults() };
            Pose[] poses = { Pose.At(1, 0, 0), Pose.At(2, 0, 0) };
            Expect.Throws<ArgumentException>(() => world.CreateBodyBatch(def, poses, new BodyId[1]), "bodies has 1 entries, but poses has 2");
            Expect.Equal(0, world.GetBodies().Length);
            var bodies = new BodyId[2];
            world.CreateBodyBatch(def, poses, bodies);
            Expect.Near(2, world.Get(bodies[1]).GetState().Pose.Position.X);
            Expect.Throws<ArgumentException>(() => world.SupplyGravity(bodies, new Vec3[1]));
        }

        public static void AnOptionalArrayIsEmptyOrAsLongAsItsTwin()
        {
            using World workshop = World.Create(), world = World.Create();
            using var skeleton = workshop.CreateSkeleton(new[] { SkeletonBone.Defaults() }, new[] { workshop.AddBall(0, 0).Id });
            var def = RagdollDef.Defaults();
            def.Skeleton = skeleton;
            var ragdoll = world.CreateRagdoll(def);
            var drawn = new Pose[1];
            ragdoll.Update(Pose.Identity, default, drawn);
            Expect.Near(1, drawn[0].Rotation.W);
            Expect.Throws<ArgumentException>(() => ragdoll.Update(Pose.Identity, new Pose[2], drawn), "animation has 2");
        }

        public static void ABatchSharesItsHitsEvenly()
        {
            using var world = World.Create();
            world.AddBall(0, 0);
            Ray[] rays = { new(AlongX.Origin, Vec3.Up), AlongX };
            var hits = new Hit[4];
            world.QueryRayBatch(rays, hits);
            Expect.Equal("--x-", string.Concat(hits.Select(hit => hit.Found ? "x" : "-")));
            Expect.Near(4.5, hits[2].Distance);
            world.QueryRayBatch(default, default);
            Expect.Throws<ArgumentException>(() => world.QueryRayBatch(rays, new Hit[3]), "evenly");
        }

        public static void AQueryFillsASpanThatIsTooShort()
        {
            using var world = World.Create();
            var balls = Enumerable.Range(0, 3).Select(x => world.AddBall(2 * x, 0)).ToArray();
            var all = QueryFilter.Defaults();
            all.Mode = QueryMode.Multi;
            all.By = QueryBy.ObjectTypes;
            var hits = new Hit[2];
            Expect.Equal(2, world.QueryRay(AlongX, hits, all));
            Expect.Equal(1u, hits[1].Omitted);
            Expect.Equal(3, world.QueryRay(AlongX, all).Length);
            Expect.Equal(balls[1].Id, world.QueryRay(AlongX, ignored: new[] { new Ignore(balls[0]) }).Single().Body);
        }

        public static void VectorsFollowTheRightHandRule()
        {
            var quarterAboutY = new Quat(0, MathF.Sqrt(0.5f), 0, MathF.Sqrt(0.5f));
            Expect.Near(0, (quarterAboutY * new Vec3(1, 2, 0) - new Vec3(0, 2, -1)).Length);
            Expect.Equal("(0.25, 0, 0)", (new Position(1e9, 0, 0) + new Vec3(0.25f, 0, 0) - new Position(1e9, 0, 0)).ToString());
        }
    }
}
