using UnityEngine;

namespace Talus.Unity
{
    /// <summary>
    /// A capsule that walks, with its feet at its transform. Each step moves it as it has been asked to.
    /// </summary>
    [AddComponentMenu("Talus/Character"), DisallowMultipleComponent]
    public sealed class TalusCharacter : TalusActor
    {
        [Section(Section.Shape), Tooltip("Metres. The transform's scale does not change it."), Min(0.05f)]
        public float radius = 0.3f;

        [Tooltip("Metres from end to end, standing."), Min(0.1f)]
        public float height = 1.8f;

        [Tooltip("Metres from end to end, crouching."), Min(0.1f)]
        public float crouchHeight = 1.2f;

        [Section(Section.Movement), Tooltip("Degrees. It slides down anything steeper."), Range(0, 85)]
        public float maxSlope = 45;

        [Tooltip("Metres: the highest edge that it walks up."), Min(0)]
        public float stepHeight = 0.35f;

        [Tooltip("Metres: the deepest drop that it walks down without leaving the ground."), Min(0)]
        public float snapDistance = 0.35f;

        [Tooltip("Newtons: the most with which it pushes dynamic bodies."), Min(0)]
        public float pushForce = 500;

        [Tooltip("m/s² at which it loses momentum on the ground."), Min(0)]
        public float braking = 10;

        [Tooltip("Which way its head points, in world space. Zero is against gravity.")]
        public Vector3 up;

        [Section(Section.Mass), Tooltip("kg. It weighs on its floor, and resists what hits it."), Min(1e-6f)]
        public float mass = 80;

        // Unity keeps this through a domain reload.
        private Vector3 launch;

        private Character character;
        private Follower follower;

        /// <summary>m/s at which it walks, or steers in the air, until this is set again.</summary>
        public Vector3 WalkVelocity { get; set; }

        /// <summary>Once this is off, it stands up as soon as it fits.</summary>
        public bool Crouch { get; set; }

        /// <summary>
        /// The library's character, for prediction. It is replaced when this is disabled or scripts reload.
        /// </summary>
        public Character Native
        {
            get
            {
                Require();
                return character;
            }
        }

        public bool IsGrounded => Native.GetState().Grounded;

        /// <summary>Whether a kinematic body presses it against something, with no way out.</summary>
        public bool IsCrushed => Native.GetState().Crushed;

        /// <summary>m/s that its last move really made, without that of its floor.</summary>
        public Vector3 Velocity => Native.GetState().Velocity;

        internal override bool IsMade => !character.Id.IsNull;

        internal override Body MainBody => follower.Body;

        /// <summary>Adds m/s to its momentum in the next step: a jump or a knock.</summary>
        public void Launch(Vector3 velocity) => launch += velocity;

        /// <summary>Says what it stands on, if anything.</summary>
        public bool TryGetFloor(out TalusHit floor)
        {
            var hit = Native.GetFloor();
            floor = World.Describe(hit);
            return hit.Found;
        }

        internal override void BeforeStep(float dt)
        {
            var input = CharacterInput.Defaults();
            input.Dt = dt;
            input.Velocity = WalkVelocity;
            input.Launch = launch;
            input.Crouch = Crouch;
            launch = Vector3.zero;
            character.Move(input);
        }

        private protected override void Push(World world)
        {
            var def = CharacterDef.Defaults();
            def.Radius = radius;
            def.Height = height;
            def.CrouchHeight = Mathf.Min(Mathf.Max(crouchHeight, 2 * radius), height);
            def.MaxSlope = maxSlope * Mathf.Deg2Rad;
            def.StepHeight = stepHeight;
            def.SnapDistance = snapDistance;
            def.PushForce = pushForce;
            def.Braking = braking;
            def.Up = up;
            def.Mass = mass;
            if (IsMade) character.SetDef(def);
            var body = Fill(IsMade ? MainBody.GetDef() : BodyDef.Defaults());
            body.Preset = PresetOf(string.IsNullOrEmpty(preset) ? "Pawn" : preset);
            if (IsMade)
            {
                MainBody.SetDef(body);
                return;
            }
            var pose = transform.GetPose();
            character = world.CreateCharacter(pose, def, body);
            follower = Simulation.Followers.Add(new Follower(transform, world.Get(character.GetState().Body), pose));
            Simulation.Stepped.Add(this);
        }

        private protected override void Remove()
        {
            if (character.Exists)
            {
                if (Lifetime.IsReloading) launch += (Vector3)character.GetState().Momentum;
                character.Destroy();
            }
            Simulation.Stepped.Remove(this);
            Simulation.Followers.Remove(follower);
            (character, follower) = (default, null);
        }
    }
}
